; ERROR: no rule turns `llvm.readcyclecounter` into a DXIL op
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %time = call i64 @llvm.readcyclecounter()
  ret void
}

; CHECK: %query = call i32 @shader.query.allocate
; CHECK: @shader.query.abort(i32 %query)
; CHECK: @shader.query.abort(i32 %query)
define void @main() {
entry:
  %variable = alloca i32
  %query = call i32 @shader.query.allocate(i32 0)
  store i32 %query, ptr %variable
  br label %next
next:
  %copy = phi i32 [ %query, %entry ]
  call void @shader.query.abort(i32 %copy)
  %loaded = load i32, ptr %variable
  call void @shader.query.abort(i32 %loaded)
  ret void
}

; MODEL: 6.4
; ERROR: WaveMatch needs shader model 6.5
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %lanes = call {i32, i32, i32, i32} @shader.wave.match.i32(i32 %id)
  ret void
}

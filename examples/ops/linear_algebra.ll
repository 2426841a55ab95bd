; Calls each op of dxil-preview-ops.td that a compute shader can use. docs/preview.md explains the names.
;
; The matrices are 4 by 4 and hold floats (C9). U0 is a left factor, U1 a right one and U2 a sum.
; S0 belongs to a thread, and S1 to a wave.

@tile = addrspace(3) global [16 x float] undef

define void @main() {
  call void @preview.nop()
  %watched = call i1 @preview.is.debugging()
  br i1 %watched, label %stop, label %work

stop:
  call void @preview.debug.break()
  br label %work

work:
  %wave = call i32 @preview.wave.index()
  %waves = call i32 @preview.wave.count()
  %start = mul i32 %wave, 64
  %layout = call i32 @preview.matrix.layout()

  %a = call i32 @preview.matrix.load.mC9M4N4U0S1(i32 0, i32 0, i1 false, i32 %start, i32 16, i32 %layout, i32 128)
  %b = call i32 @preview.matrix.convert.mC9M4N4U1S1.mC9M4N4U0S1(i32 %a, i1 true)
  %ones = call i32 @preview.matrix.fill.mC9M4N4U2S1.f32(float 1.0)
  %product = call i32 @preview.matrix.multiply.mC9M4N4U2S1.mC9M4N4U0S1.mC9M4N4U1S1(i32 %a, i32 %b)
  %sum = call i32 @preview.matrix.multiply.add.mC9M4N4U2S1.mC9M4N4U0S1.mC9M4N4U1S1.mC9M4N4U2S1(i32 %a, i32 %b, i32 %ones)
  call void @preview.matrix.store.shared.mC9M4N4U2S1.f32(i32 %product, ptr addrspace(3) @tile, i32 0, i32 4, i32 0)
  call void @preview.matrix.add.to.shared.mC9M4N4U2S1.f32(i32 %sum, ptr addrspace(3) @tile, i32 9, i32 0, i32 4, i32 0)
  %both = call i32 @preview.matrix.load.shared.mC9M4N4U2S1.f32(ptr addrspace(3) @tile, i32 0, i32 4, i32 0)
  %more = call i32 @preview.matrix.add.mC9M4N4U2S1.mC9M4N4U2S1.mC9M4N4U0S1(i32 %both, i32 %a)

  %length = call i32 @preview.matrix.length.mC9M4N4U2S1(i32 %more)
  %last = sub i32 %length, 1
  %place = call <2 x i32> @preview.matrix.coordinate.mC9M4N4U2S1(i32 %more, i32 %last)
  %row = extractelement <2 x i32> %place, i32 0
  %element = call float @preview.matrix.get.f32.mC9M4N4U2S1(i32 %more, i32 %row)
  %changed = call i32 @preview.matrix.set.mC9M4N4U2S1.mC9M4N4U2S1.f32(i32 %more, i32 0, float %element)
  call void @preview.matrix.store.mC9M4N4U2S1(i32 %changed, i32 1, i32 0, i1 false, i32 %start, i32 16, i32 0, i32 128)

  %weights = call i32 @preview.matrix.load.mC9M4N4U0S0(i32 0, i32 0, i1 false, i32 0, i32 16, i32 0, i32 128)
  %input = insertelement <4 x float> splat (float 0.5), float %element, i32 0
  %hidden = call <4 x float> @preview.vector.multiply.v4f32.mC9M4N4U0S0.v4f32(i32 %weights, i1 true, <4 x float> %input, i32 9)
  %output = call <4 x float> @preview.vector.multiply.add.v4f32.mC9M4N4U0S0.v4f32.v4f32(i32 %weights, i1 true, <4 x float> %hidden, i32 9, <4 x float> %input)
  %outer = call i32 @preview.matrix.outer.mC9M4N4U2S0.v4f32.v4f32(<4 x float> %input, <4 x float> %output)
  call void @preview.matrix.add.to.mC9M4N4U2S0(i32 %outer, i32 1, i32 0, i1 false, i32 1024, i32 0, i32 4, i32 128)
  %whole = call <4 x i32> @preview.vector.convert.v4i32.v4f32(<4 x float> %output, i32 9, i32 4)
  %end = mul i32 %waves, 64
  call void @preview.vector.add.to.v4i32(i32 1, i32 0, i1 false, i32 %end, i32 64, <4 x i32> %whole)
  ret void
}

!shader.interface = !{!0}
!0 = !{i32 1, !"{
  'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [64, 1, 1]}}],
  'resources': [
    {'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'kind': 'buffer'},
    {'binding': {'descriptor': {'set': 0, 'binding': 1}}, 'kind': 'buffer', 'access': 'read_write'}]}"}

declare void @preview.nop()
declare i1 @preview.is.debugging()
declare void @preview.debug.break()
declare i32 @preview.wave.index()
declare i32 @preview.wave.count()
declare i32 @preview.matrix.layout()
declare i32 @preview.matrix.load.mC9M4N4U0S1(i32, i32, i1, i32, i32, i32, i32)
declare i32 @preview.matrix.convert.mC9M4N4U1S1.mC9M4N4U0S1(i32, i1)
declare i32 @preview.matrix.fill.mC9M4N4U2S1.f32(float)
declare i32 @preview.matrix.multiply.mC9M4N4U2S1.mC9M4N4U0S1.mC9M4N4U1S1(i32, i32)
declare i32 @preview.matrix.multiply.add.mC9M4N4U2S1.mC9M4N4U0S1.mC9M4N4U1S1.mC9M4N4U2S1(i32, i32, i32)
declare void @preview.matrix.store.shared.mC9M4N4U2S1.f32(i32, ptr addrspace(3), i32, i32, i32)
declare void @preview.matrix.add.to.shared.mC9M4N4U2S1.f32(i32, ptr addrspace(3), i32, i32, i32, i32)
declare i32 @preview.matrix.load.shared.mC9M4N4U2S1.f32(ptr addrspace(3), i32, i32, i32)
declare i32 @preview.matrix.add.mC9M4N4U2S1.mC9M4N4U2S1.mC9M4N4U0S1(i32, i32)
declare i32 @preview.matrix.length.mC9M4N4U2S1(i32)
declare <2 x i32> @preview.matrix.coordinate.mC9M4N4U2S1(i32, i32)
declare float @preview.matrix.get.f32.mC9M4N4U2S1(i32, i32)
declare i32 @preview.matrix.set.mC9M4N4U2S1.mC9M4N4U2S1.f32(i32, i32, float)
declare void @preview.matrix.store.mC9M4N4U2S1(i32, i32, i32, i1, i32, i32, i32, i32)
declare i32 @preview.matrix.load.mC9M4N4U0S0(i32, i32, i1, i32, i32, i32, i32)
declare <4 x float> @preview.vector.multiply.v4f32.mC9M4N4U0S0.v4f32(i32, i1, <4 x float>, i32)
declare <4 x float> @preview.vector.multiply.add.v4f32.mC9M4N4U0S0.v4f32.v4f32(i32, i1, <4 x float>, i32, <4 x float>)
declare i32 @preview.matrix.outer.mC9M4N4U2S0.v4f32.v4f32(<4 x float>, <4 x float>)
declare void @preview.matrix.add.to.mC9M4N4U2S0(i32, i32, i32, i1, i32, i32, i32, i32)
declare <4 x i32> @preview.vector.convert.v4i32.v4f32(<4 x float>, i32, i32)
declare void @preview.vector.add.to.v4i32(i32, i32, i1, i32, i32, <4 x i32>)

; INTERFACE: {'entries': [{'name': 'main', 'stage': 'fragment', 'varyings': [
; INTERFACE:   {'direction': 'input', 'meaning': {'location': 0}, 'scalar': 'f32', 'components': 3},
; INTERFACE:   {'direction': 'input', 'meaning': {'location': 1}, 'scalar': 'f32', 'components': 2},
; INTERFACE:   {'direction': 'input', 'meaning': 'front_facing', 'scalar': 'u32', 'components': 1},
; INTERFACE:   {'direction': 'output', 'meaning': {'target': 0}, 'scalar': 'f32', 'components': 4}]}],
; INTERFACE:  'resources': [
; INTERFACE:   {'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'kind': 'buffer'},
; INTERFACE:   {'binding': {'descriptor': {'set': 1, 'binding': 2}}, 'count': 4,
; INTERFACE:    'kind': {'image': {'shape': 'd2', 'texel': 'f32', 'channels': 4, 'range': 'any'}}},
; INTERFACE:   {'binding': {'descriptor': {'set': 1, 'binding': 2}}, 'kind': {'sampler': {'compare': false}}},
; INTERFACE:   {'binding': 'push_constants', 'kind': {'uniforms': {'size': 20}}}]}

; Constant handles come first, the unused buffer takes no ID, and a dynamic handle is made once.
; The unread input keeps its place before the one that is read.
; CHECK: model 6.0
; CHECK: entry:
; CHECK-NEXT: [[PUSH:%.*]] = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
; CHECK-NEXT: [[SAMPLER:%.*]] = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 2, i1 false)
; CHECK-NEXT: @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 1, i32 undef)
; CHECK: @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle [[PUSH]], i32 1)
; CHECK-NOT: cbufferLoadLegacy
; CHECK: [[REGISTER:%.*]] = add i32 %{{.*}}, 2
; CHECK: [[IMAGE:%.*]] = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 [[REGISTER]], i1 true)
; CHECK: @dx.op.sample.f32(i32 60, %dx.types.Handle [[IMAGE]], %dx.types.Handle [[SAMPLER]], float %{{.*}}, float 0.0{{.*}}, float undef
; CHECK: @dx.op.sampleBias.f32(i32 61, %dx.types.Handle [[IMAGE]], {{.*}} float -1.600000e+01, float undef)
; CHECK: @dx.op.unary.f32(i32 13, {{.*}}){{$}}
; CHECK: @dx.op.unary.f32(i32 12, {{.*}}), !dx.precise
; CHECK-NOT: @shader.
define void @main() {
entry:
  %s = call float @shader.input.f32(i32 1, i32 1, i32 undef)
  %front = call i32 @shader.input.i32(i32 2, i32 0, i32 undef)
  %row = call {float, float, float, float} @shader.uniform.row.f32(i32 3, i32 0, i1 false, i32 1)
  %k = extractvalue {float, float, float, float} %row, 0
  %past = call {float, float, float, float} @shader.uniform.row.f32(i32 3, i32 0, i1 false, i32 2)
  %t = extractvalue {float, float, float, float} %past, 0
  %texel = call {float, float, float, float, i32} @shader.sample.f32(i32 1, i32 %front, i1 true, i32 2, i32 0, i1 false, float %s, float undef, float undef, float undef, i32 0, i32 0, i32 undef, float undef)
  %r = extractvalue {float, float, float, float, i32} %texel, 0
  br label %next
next:
  %biased = call {float, float, float, float, i32} @shader.sample.bias.f32(i32 1, i32 %front, i1 true, i32 2, i32 0, i1 false, float %k, float %t, float undef, float undef, i32 0, i32 0, i32 undef, float -99.0, float undef)
  %g = extractvalue {float, float, float, float, i32} %biased, 1
  %sin = call contract float @llvm.sin.f32(float %r)
  %cos = call float @llvm.cos.f32(float %g)
  call void @shader.output.f32(i32 3, i32 0, float %sin, i32 undef)
  call void @shader.output.f32(i32 3, i32 1, float %cos, i32 undef)
  ret void
}

//! Sound containers pass, and each kind of fault is found on its own.

use dxilc_bitcode::{Align, Attachment, Linkage, Ordering, Type, TypeId, Value};
use dxilc_bitcode::{
    Attribute, BinaryOp, CastOp, Flags, Function, FunctionId, Global, InstructionId, Module, Op,
};
use dxilc_container::*;
use dxilc_harness::suite::compile;
use dxilc_inspect::{CheckOptions, Fault, Rule, check};
use dxilc_ops::OpTable;

use crate::damage::*;
use crate::samples::{for_each, sample};

fn faults(bytes: &[u8]) -> Vec<Fault> {
    check(bytes, OpTable::standard(), CheckOptions::default())
}

fn no_faults(bytes: &[u8]) -> Result<(), String> {
    let faults: Vec<_> = faults(bytes).iter().map(Fault::to_string).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n  ")) }
}

/// DXC itself does not heed all advice.
fn no_fatal_faults(bytes: &[u8]) -> Result<(), String> {
    if faults(bytes).iter().any(|fault| fault.rule.is_fatal()) { no_faults(bytes) } else { Ok(()) }
}

#[test]
fn dxcs_output_passes_once_signed() {
    for_each(no_fatal_faults);
    for ending in ["vs_6_0 -E plain", "ps_6_0 -E plain", "lib_6_6"] {
        no_faults(sample(ending)).unwrap();
    }
}

#[test]
fn our_own_assembly_passes() {
    for_each(|bytes| no_fatal_faults(&rebuilt(bytes, |_, _| ())));
    no_faults(&shader_of(|_| ())).unwrap();
    no_faults(&RootSignature::default().to_container().unwrap()).unwrap();
}

#[test]
fn a_barrier_that_no_earlier_op_can_say_raises_a_functions_model() {
    let source = "export void none() { Barrier(UAV_MEMORY, 0); }
        export void records() { Barrier(NODE_INPUT_MEMORY, DEVICE_SCOPE); }
        export void old() { Barrier(ALL_MEMORY, DEVICE_SCOPE); }";
    no_faults(&compile(source, "-T lib_6_8")).unwrap();
}

#[test]
fn the_preview_digest_passes_on_request() {
    let mut bytes = vertex().to_vec();
    sign_with(&mut bytes, Digest::Preview).unwrap();
    assert_eq!(faults(&bytes)[0].rule, Rule::Digest);
    assert_eq!(
        check(&bytes, OpTable::standard(), CheckOptions::default().accept_preview_digest(true)),
        []
    );
}

#[test]
fn an_op_from_another_table_passes_with_that_table() {
    let definition = r#"def Halve : Op<9000, "unary"> {
        let doc = "Half."; let result = T; let operands = (ins T:$value); let overloads = [f32]; let memory = NoMemory;
    }"#;
    let extended = OpTable::standard().extended("halve.td", definition).unwrap();
    let bytes = with_argument(&sine(), "Sin", 0, |module, _| module.const_i32(9000).into());
    assert_eq!(faults(&bytes)[0].rule, Rule::OpUnknown);
    assert_eq!(check(&bytes, &extended, CheckOptions::default()), []);
}

#[test]
fn names_in_messages_stay_text() {
    let bytes = with_module(vertex(), |module| {
        module.functions.push(Function::new("\x1b[2J\n", module.functions[0].ty))
    });
    assert_eq!(faults(&bytes)[0].to_string(), r"unused-declaration: nothing calls \u{1b}[2J\n");
}

fn vertex() -> &'static [u8] {
    sample("vs_6_0 -E plain")
}

fn pixel() -> &'static [u8] {
    sample("ps_6_0 -E plain")
}

fn compute() -> &'static [u8] {
    sample("cs_6_0 -E wide")
}

fn sine() -> Vec<u8> {
    compile("float4 main(float a : A) : SV_Position { return sin(a); }", "-T vs_6_0")
}

fn declaration<'a>(module: &'a mut Module, name: &str) -> &'a mut Function {
    let id = module.find_function(name).unwrap();
    &mut module[id]
}

fn binary(
    code: &mut Code,
    op: BinaryOp,
    ty: TypeId,
    operands: [impl Into<Value>; 2],
) -> InstructionId {
    code.push(Op::Binary(op, Flags::NONE), ty, &operands.map(Into::into))
}

fn word(value: u32) -> impl FnOnce(&mut Module, &[Value]) -> Value {
    move |module, _| module.const_i32(value).into()
}

fn byte(value: u8) -> impl FnOnce(&mut Module, &[Value]) -> Value {
    move |module, _| module.const_i8(value).into()
}

/// Each case must raise its rule and no other.
macro_rules! cases {
    ($($name:ident: $rule:ident = $bytes:expr;)+) => {
        $(#[test]
        fn $name() {
            let faults = faults(&$bytes);
            assert!(!faults.is_empty() && faults.iter().all(|fault| fault.rule == Rule::$rule), "{faults:#?}");
        })+

        #[test]
        fn every_rule_has_a_case_and_a_place_in_the_specification() {
            let specification = include_str!("../../../../docs/spec/rules.md");
            for rule in Rule::ALL {
                assert!([$(Rule::$rule),+].contains(rule), "{rule:?} has no case");
                assert!(specification.contains(&format!("| `{}` |", rule.name())), "{rule:?} is not in rules.md");
            }
        }
    };
}

cases! {
    truncated: Container = vertex()[..100];
    bytes_after_the_end: Container = [vertex(), b"more"].concat();
    unsigned: Digest = [b"DXBC", &[0; 16][..], &vertex()[20..]].concat();
    wrong_digest: Digest = [b"DXBC", &[7; 16][..], &vertex()[20..]].concat();
    unknown_part: PartUnknown = with_parts(vertex(), |parts| parts.push((PartName(*b"WHAT"), vec![])));
    repeated_part: PartRepeated = with_parts(vertex(), |parts| parts.push(parts[0].clone()));
    missing_part: PartMissing = with_parts(vertex(), |parts| parts.retain(|part| part.0 != PartName::OUTPUTS));
    signature_in_a_library: PartForbidden = with_parts(sample("lib_6_6"), |parts| parts.push((PartName::INPUTS, vec![0; 8])));
    wrong_features: PartMismatch = with_part(vertex(), PartName::FEATURES, |part| part[0] ^= 1);
    wrong_signature_part: PartMismatch = with_part(vertex(), PartName::INPUTS, |part| part[16] ^= 1);
    wrong_pipeline_state: PartMismatch = with_part(vertex(), PartName::PIPELINE_STATE, |part| part[4] ^= 1);
    wrong_runtime_data: PartMismatch = with_part(sample("lib_6_6"), PartName::RUNTIME_DATA, |part| part[34] ^= 1);
    stale_hash: ShaderHash = with_part(vertex(), PartName::HASH, |part| part[9] ^= 1);
    wrong_stage_in_the_header: ProgramHeader = with_part(vertex(), PartName::PROGRAM, |part| part[2] = ShaderKind::Pixel as u8);
    wrong_model_in_the_header: ProgramHeader = with_part(vertex(), PartName::PROGRAM, |part| part[0] += 1);
    root_signature_without_the_bindings: RootSignature = RootSignature::default().embed(&Container::read(vertex()).unwrap(), Digest::Real).unwrap();
    root_signature_with_a_binding_twice: RootSignature = {
        let mut signature = RootSignature::of_container(&Container::read(sample("rootsig_1_0")).unwrap()).unwrap().unwrap();
        signature.parameters.push(signature.parameters[0].clone());
        signature.to_container().unwrap()
    };
    debug_name_without_an_end: SidePart = with_parts(vertex(), |parts| parts.push((PartName::DEBUG_NAME, b"\0\0\x04\0name".into())));
    reflection_of_another_shader: SidePart = {
        let other = Container::read(pixel()).unwrap().part(PartName::STATISTICS).unwrap().data;
        with_part(vertex(), PartName::STATISTICS, |part| *part = other.into())
    };
    reflection_with_overlapping_fields: SidePart = with_part(vertex(), PartName::STATISTICS, |part| {
        let (header, bitcode) = ProgramHeader::read(part).unwrap();
        let text = dxilc_bitcode::read(bitcode).unwrap().to_string();
        let module = dxilc_bitcode::parse(&text.replace("i32 3, i32 64,", "i32 3, i32 60,")).unwrap().module;
        part.clear();
        header.write(&dxilc_bitcode::write(&module).bytes, part);
    });

    damaged_bitcode: Bitcode = with_parts(vertex(), |parts| {
        parts.retain(|part| part.0 != PartName::HASH);
        parts.last_mut().unwrap().1[24] = 0;
    });
    wrong_triple: Triple = with_module(vertex(), |module| module.triple = "dxil-pc-shadermodel6.0".into());
    wrong_layout: DataLayout = with_module(vertex(), |module| module.data_layout = "e".into());
    no_entry_points: Metadata = with_module(vertex(), |module| module.named_metadata.retain(|named| named.name != "dx.entryPoints"));
    unknown_metadata: MetadataUnknown = with_module(vertex(), |module| {
        let node = module.md_i32_tuple(&[1]);
        module.add_named_metadata("mine", &[node]);
    });
    mesh_shader_before_6_5: Version = rebuilt(&shader_of(|_| ()), |_, program| {
        program.kind = ShaderKind::Mesh;
        program.entry_points[0].stage =
            StageProperties::Mesh { threads: [1; 3], max_vertices: 0, max_primitives: 0, topology: MeshTopology::Line, payload_size: 0 };
    });
    flags_that_the_code_does_not_need: ShaderFlags = {
        let doubled = shader_of(|code| {
            let zero = code.module.const_zero(TypeId::DOUBLE);
            binary(code, BinaryOp::Add, TypeId::DOUBLE, [zero; 2]);
        });
        let plain = dxilc_inspect::Shader::open(sample("-E empty")).unwrap().module.functions[0].body.clone();
        with_part(&with_module(&doubled, |module| module.functions[0].body = plain), PartName::FEATURES, |part| part.fill(0))
    };
    shading_rate_before_6_4: FeatureModel = rebuilt(sample("-E routed"), |_, program| program.shader_model = Version::model(3));
    two_functions_of_one_name: Symbol = with_module(&sine(), |module| module.functions.push(module.functions[0].clone()));
    variable_without_an_initializer: Symbol = shader_of(|code| {
        let global = code.module.add_global(Global { linkage: Linkage::Internal, ..Global::new("bare", TypeId::I32) });
        let address = code.module.global_address(global);
        code.push(Op::Load { align: Align::NONE, volatile: false, atomic: None }, TypeId::I32, &[address.into()]);
    });
    opposite_attributes: Attributes = with_module(&sine(), |module| {
        module.functions[0].attributes = module.function_attributes(vec![Attribute::READ_NONE, Attribute::READ_ONLY]);
    });
    unused_function: UnusedDeclaration = with_module(vertex(), |module| module.functions.push(Function::new("spare", module.functions[0].ty)));
    unused_variable: UnusedDeclaration = with_module(vertex(), |module| module.globals.push(Global::new("spare", TypeId::I32)));
    llvm_intrinsic: ForeignFunction = with_module(&sine(), |module| declaration(module, "dx.op.unary.f32").name = "llvm.powi.f32".into());
    payload_larger_than_declared: EntryFunction = rebuilt(sample("lib_6_6"), |_, program| {
        let miss = program.entry_points.iter_mut().find(|entry| entry.name == "sky").unwrap();
        miss.stage = StageProperties::Miss { payload_size: 4 };
    });
    recursion: Recursion = shader_of(|code| _ = code.push(Op::call(FunctionId(0)), TypeId::VOID, &[]));

    huge_constant_buffer: ResourceShape = rebuilt(vertex(), |_, program| program.resources.last_mut().unwrap().cbuffer_size = 65552);
    overlapping_ranges: ResourceOverlap = rebuilt(pixel(), |_, program| program.resources[0].count = Some(6));
    too_many_threads: StageLimit = with_entry(compute(), |entry| entry.stage = StageProperties::Compute { threads: [33, 32, 1], wave_size: None });
    geometry_shader_without_input: Runtime = rebuilt(&shader_of(|_| ()), |_, program| {
        program.kind = ShaderKind::Geometry;
        let (input, topology) = (InputPrimitive::Undefined, PrimitiveTopology::PointList);
        program.entry_points[0].stage = StageProperties::Geometry { input, topology, max_vertices: 1, instances: 1, stream_mask: 1 };
    });
    too_much_group_shared_memory: GroupShared = rebuilt(compute(), |module, _| {
        let ty = module.array_type(TypeId::FLOAT, 8193);
        let global = module.add_global(Global { address_space: 3, ..Global::new("big", ty) });
        let address = module.global_address(global);
        let mut body = dxilc_bitcode::Body::default();
        body.push(Op::Gep { inbounds: false }, module[address].ty, &[address.into(), module.const_i32(0).into()]);
        body.push(Op::Return, TypeId::VOID, &[]);
        module.add_function(Function { body: Some(body), ..Function::new("user", module.functions[0].ty) });
    });
    depth_from_a_vertex_shader: Semantic = with_entry(vertex(), |entry| entry.outputs[0].system_value = SystemValue::Depth);
    double_varying: Semantic = with_entry(vertex(), |entry| entry.outputs[0].component_type = ComponentType::F64);
    repeated_semantic: SemanticRepeated = with_entry(vertex(), |entry| entry.outputs[1].indices = vec![0]);
    overlapping_elements: ElementOverlap = with_entry(vertex(), |entry| entry.outputs[1].column = 1);
    target_in_another_row: Packing = with_entry(pixel(), |entry| entry.outputs[1].row = Some(2));
    interpolated_integer: Interpolation = with_entry(pixel(), |entry| entry.inputs[0].component_type = ComponentType::I32);
    two_modes_in_a_register: Interpolation = with_entry(pixel(), |entry| entry.inputs[0].interpolation = Interpolation::LinearCentroid);
    factors_of_another_domain: TessFactors = with_entry(sample(r#"evaluate -DSHAPE="tri" -DOUTPUT="triangle_cw" -DEDGES=3 -DINSIDES=1"#), |entry| {
        entry.stage = StageProperties::Domain { domain: TessellatorDomain::Quad, input_control_points: 3 };
    });
    node_with_two_inputs: Node = with_entry(sample("-DGRAPH"), |entry| {
        let StageProperties::Node(node) = &mut entry.stage else { unreachable!() };
        node.inputs.push(node.inputs[0].clone());
    });

    unknown_opcode: OpUnknown = with_argument(&sine(), "Sin", 0, word(5000));
    renamed_duplicate: OpOverload = with_module(&sine(), |module| declaration(module, "dx.op.unary.f32").name += ".1");
    op_of_another_class: OpSignature = with_argument(&sine(), "Sin", 0, word(opcode("FMax")));
    overload_of_another_type: OpSignature = with_module(&sine(), |module| declaration(module, "dx.op.unary.f32").name = "dx.op.unary.f16".into());
    missing_attributes: OpAttributes = with_module(&sine(), |module| declaration(module, "dx.op.unary.f32").attributes = None);
    store_that_claims_to_be_pure: OpAttributes = with_module(&sine(), |module| {
        declaration(module, "dx.op.storeOutput.f32").attributes = module.function_attributes(vec![Attribute::NO_UNWIND, Attribute::READ_NONE]);
    });
    derivative_in_a_vertex_shader: OpStage = with_argument(&sine(), "Sin", 0, word(opcode("DerivFineX")));
    handles_of_6_6_in_6_5: OpModel = rebuilt(sample("ps_6_6 -E plain"), |_, program| program.shader_model = Version::model(5));
    computed_opcode: OperandConstant = with_argument(sample("cs_6_0 -E typed"), "TextureStore", 0, |_, arguments| arguments[2]);
    prefix_minimum: OperandRange = with_argument(sample("cs_6_6 -E waves"), "WavePrefixOp", 2, byte(2));
    far_sample_offset: OperandRange = with_argument(sample("ps_6_0 -E clamped"), "Sample", 7, word(8));
    barrier_without_memory: Barrier = with_argument(sample("-E atomics"), "Barrier", 1, word(1));
    handle_of_no_resource: Handle = with_argument(compute(), "CreateHandle", 2, word(9));
    sample_with_a_comparison_sampler: ResourceUse = rebuilt(sample("ps_6_0 -E clamped"), |_, program| program.resources[1].comparison_sampler = true);
    sample_without_a_coordinate: Coordinates = with_argument(sample("ps_6_0 -E clamped"), "Sample", 4, |module, _| module.const_undef(TypeId::FLOAT).into());
    row_past_the_constant_buffer: ResourceUse = with_argument(vertex(), "CBufferLoadLegacy", 2, word(4096));
    vertex_in_a_vertex_shader: ElementAccess = with_argument(&sine(), "LoadInput", 4, word(0));
    no_dispatch: OpOrder = rebuilt(&shader_of(|_| ()), |_, program| {
        (program.kind, program.shader_model) = (ShaderKind::Amplification, Version::model(5));
        program.entry_points[0].stage = StageProperties::Amplification { threads: [1; 3], payload_size: 4 };
    });
    partial_store_to_a_texture: StoreMask = with_argument(sample("cs_6_0 -E typed"), "TextureStore", 9, byte(1));
    column_outside_its_element: ElementAccess = with_argument(&sine(), "LoadInput", 3, byte(1));
    position_partly_written: OutputUnwritten = with_argument(&sine(), "StoreOutput", 3, byte(1));
    undefined_hit_object: HitObject = {
        let source = r#"[shader("raygeneration")] void main() { dx::MaybeReorderThread(dx::HitObject::MakeNop()); }"#;
        with_argument(&compile(source, "-T lib_6_9"), "MaybeReorderThread", 3, |module, _| module.const_undef(TypeId::I32).into())
    };

    fence: Instruction = shader_of(|code| _ = code.push(Op::Fence(Ordering::SeqCst), TypeId::VOID, &[]));
    widening_truncation: OperandType = shader_of(|code| {
        let one = code.int(TypeId::I32, 1);
        code.push(Op::Cast(CastOp::Trunc), TypeId::I64, &[one.into()]);
    });
    shifted_float: OperandType = shader_of(|code| {
        let one = code.module.const_f32(1.0);
        binary(code, BinaryOp::Shl, TypeId::FLOAT, [one; 2]);
    });
    case_twice: OperandType = shader_of(|code| {
        let one = code.int(TypeId::I32, 1).into();
        code.push(Op::Switch, TypeId::VOID, &[one, block(1), one, block(1), one, block(1)]);
    });
    index_past_an_array: Pointer = shader_of(|code| {
        let array = code.module.array_type(TypeId::I32, 2);
        let [whole, element] = [array, TypeId::I32].map(|ty| code.module.pointer_type(ty, 0));
        let [zero, one, two] = [0, 1, 2].map(|value| code.int(TypeId::I32, value).into());
        let memory = code.push(Op::Alloca { align: Align::NONE }, whole, &[one]);
        code.push(Op::Gep { inbounds: true }, element, &[memory.into(), zero, two]);
    });
    hint_on_arithmetic: Attachment = shader_of(|code| {
        let one = code.int(TypeId::I32, 1);
        let instruction = binary(code, BinaryOp::Add, TypeId::I32, [one; 2]);
        let (kind, node) = (code.module.metadata_kind("dx.controlflow.hints"), code.module.md_self_tuple(&[]));
        code.body.attachments.push(Attachment { instruction, kind, node });
    });
    odd_integer: IntegerWidth = shader_of(|code| {
        let (ty, one) = (code.module.intern_type(Type::Int(33)), code.int(TypeId::I32, 1));
        code.push(Op::Cast(CastOp::ZExt), ty, &[one.into()]);
    });
    vector_arithmetic: ValueType = shader_of(|code| {
        let ty = code.module.vector_type(TypeId::FLOAT, 2);
        let zero = code.module.const_zero(ty);
        binary(code, BinaryOp::Add, ty, [zero; 2]);
    });
    phi_of_results: AggregatePhi = shader_of(|code| {
        let ty = code.module.struct_type("dx.types.twoi32", &[TypeId::I32; 2]);
        let zero = code.module.const_zero(ty);
        code.branch(&[1]);
        code.push(Op::Phi, ty, &[zero.into(), block(0)]);
    });
    double_remainder: DoubleRemainder = shader_of(|code| {
        let zero = code.module.const_zero(TypeId::DOUBLE);
        binary(code, BinaryOp::SRem, TypeId::DOUBLE, [zero; 2]);
    });
    undefined_operand: UndefinedOperand = shader_of(|code| {
        let undefined = code.module.const_undef(TypeId::I32);
        binary(code, BinaryOp::Add, TypeId::I32, [undefined; 2]);
    });
    division_by_zero: DivisionByZero = shader_of(|code| {
        let operands = [1, 0].map(|value| code.int(TypeId::I32, value));
        binary(code, BinaryOp::UDiv, TypeId::I32, operands);
    });
    value_from_one_branch: Dominance = shader_of(|code| {
        let one = code.int(TypeId::I32, 1);
        code.branch(&[1, 2]);
        let sum = binary(code, BinaryOp::Add, TypeId::I32, [one; 2]);
        code.branch(&[2]);
        binary(code, BinaryOp::Add, TypeId::I32, [sum; 2]);
    });
    phi_without_an_edge: PhiEdges = shader_of(|code| {
        let one = code.int(TypeId::I32, 1);
        code.branch(&[1, 2]);
        code.branch(&[2]);
        code.push(Op::Phi, TypeId::I32, &[one.into(), block(1)]);
    });
    loop_with_two_entrances: IrreducibleLoop = shader_of(|code| [[1, 2], [2, 3], [1, 3]].iter().for_each(|targets| code.branch(targets)));
    loop_without_an_exit: EndlessLoop = shader_of(|code| [&[1, 2][..], &[1]].iter().for_each(|targets| code.branch(targets)));
}

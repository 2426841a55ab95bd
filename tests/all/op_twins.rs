//! An op that a file adds at run time is treated as the standard op whose record it copies.

use crate::folder::Folder;

const STANDARD: &str = include_str!("../../dxil-ops.td");

/// The record of a standard op, with `Twin` before its name and 9000 before its opcode.
fn twin(op: &str) -> String {
    let record = &STANDARD[STANDARD.find(&format!("\ndef {op} : ")).unwrap() + 1..];
    let end = ["\n\n", "\ndef "].iter().filter_map(|end| record.find(end)).min().unwrap();
    record[..end].replacen("def ", "def Twin", 1).replacen('<', "<9000", 1) + "\n"
}

fn as_standard(text: &str) -> String {
    text.replace("Twin", "").replace("i32 9000", "i32 ").replace("twin.", "shader.")
}

struct Twins(Folder);

impl Twins {
    fn new(ops: &[&str], rules: &str) -> Self {
        let folder = Folder::new();
        folder.write("twins.td", String::from_iter(ops.iter().map(|op| twin(op))) + rules);
        Self(folder)
    }

    fn write(&self, name: &str, text: &str) {
        self.0.write(name, text);
    }

    /// All that the command prints, with each twin shown as its standard op.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> String {
        let done = self.0.run(&format!("{line} --ops twins.td"), status);
        as_standard(&(done.text().to_owned() + &done.stderr))
    }

    /// The listing of a container that passes `dxilc check`, without its digest and hash.
    #[track_caller]
    fn compile(&self, arguments: &str, has_twins: bool) -> String {
        self.run(&format!("{arguments} -o out.dxil"), 0);
        self.run("check out.dxil", 0);
        let raw = self.0.run("dis out.dxil --ops twins.td", 0).text().to_owned();
        assert_eq!(raw.contains("Twin"), has_twins, "{raw}");
        as_standard(&raw[raw.find("; Profile").unwrap()..raw.find("; Module hash").unwrap()])
    }
}

/// `F` has a dead call, a repeated one, and one that a loop does not change.
const LOOP: &str = r#"#version 460
    #extension GL_EXT_spirv_intrinsics : require
    #extension GL_KHR_shader_subgroup_arithmetic : require
    spirv_instruction(set = "Twins", id = 1) float root(float x);
    spirv_instruction(set = "Twins", id = 2) float total(float x);
    layout(binding = 0) buffer Data { uint n; float dead, twice, fixed_, sum, values[]; };
    void main() {
        F(dead);
        float x = twice, y = fixed_, s = F(x) * F(x);
        for (uint i = 0, end = n; i < end; i++) s += values[i] * F(y);
        sum = s;
    }"#;

#[test]
fn a_twin_is_merged_hoisted_removed_and_flagged_as_its_op_is() {
    let folder = Twins::new(
        &["Rsqrt", "WaveActiveOp"],
        r#"def : Direct<"twin.root", TwinRsqrt>;
        def : Rule<"twin.total", (ins $x), (TwinWaveActiveOp $x, WaveSum, Signed)>;
        def : SpirvExtInst<"Twins", 1, "twin.root">;
        def : SpirvExtInst<"Twins", 2, "twin.total">;"#,
    );
    folder.write("a.comp", LOOP);
    for level in 0..=3 {
        let both = |standard, twin| {
            let listing = folder.compile(&format!("a.comp -O{level} -DF={twin}"), true);
            assert_eq!(listing, folder.compile(&format!("a.comp -O{level} -DF={standard}"), false));
            listing
        };
        let listing = both("inversesqrt", "root");
        assert_eq!(listing.matches("; Rsqrt(").count(), 2, "{listing}");
        let is_hoisted = listing.rfind("; Rsqrt(") < listing.find(" = phi ");
        assert_eq!(is_hoisted, level >= 2, "{listing}");

        // The lanes that are active change in the loop.
        let listing = both("subgroupAdd", "total");
        assert!(listing.rfind("; WaveActiveOp(") > listing.find(" = phi "), "{listing}");
        assert!(listing.matches("; WaveActiveOp(").count() <= 3, "{listing}");
        assert!(listing.contains("WAVE_OPS"), "{listing}");
    }
}

/// Each resource operation implies a flag by its operands, or has one that must be brought into form.
const RESOURCES: &str = r#"#version 460
    #extension GL_ARB_sparse_texture_clamp : require
    #extension GL_EXT_texture_offset_non_const : require
    layout(binding = 0) uniform sampler2D picture;
    layout(binding = 1, rgba8) uniform image2D image;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() {
        colour = textureClampARB(picture, uv, uv.x) + texture(picture, uv, 99.0)
            + textureOffset(picture, uv, ivec2(uv))
            + imageLoad(image, ivec2(uv)) * imageLoad(image, ivec2(uv));
        if (uv.y > 0.5) discard;
    }"#;

#[test]
fn a_twin_on_resources_gets_the_same_operands_flags_model_and_refusals() {
    let folder = Twins::new(
        &["Sample", "SampleBias", "TextureLoad"],
        r#"def : Direct<"twin.sample", TwinSample>;
        def : Direct<"twin.sample.bias", TwinSampleBias>;
        def : Direct<"twin.image.load", TwinTextureLoad>;"#,
    );
    folder.write("a.frag", RESOURCES);
    folder.run("a.frag --emit ir -o a.ll", 0);
    let standard = folder.0.text("a.ll");
    // Without attributes, so that they must come from the table.
    let bare = |line: &str| match line.split_once(" #") {
        Some((declaration, _)) if line.starts_with("declare ") => format!("{declaration}\n"),
        _ => format!("{line}\n"),
    };
    let standard = String::from_iter(standard.lines().map(bare));
    let write = |module: &str| {
        folder.write("a.ll", module);
        let twins = module.replace("@shader.sample", "@twin.sample");
        folder.write("b.ll", &twins.replace("@shader.image", "@twin.image"));
    };

    write(&standard);
    let listing = folder.compile("b.ll", true);
    assert_eq!(listing, folder.compile("a.ll", false));
    for part in ["ps_6_7", "TILED_RESOURCES", "TYPED_UAV_LOAD", "ADVANCED_TEXTURE_OPS"] {
        assert!(listing.contains(part), "{part}: {listing}");
    }
    assert_eq!(listing.matches("; TextureLoad(").count(), 1, "{listing}");
    assert!(listing.contains("float 0x402FFAE140000000"), "the bias is not 15.99: {listing}");

    write(&standard.replace("'compare':false", "'compare':true"));
    for name in ["a.ll", "b.ll"] {
        let refusal = folder.run(&format!("{name} -o out.dxil"), 1);
        assert!(refusal.contains("the operand `sampler` of `shader.sample"), "{refusal}");
    }
}

#[test]
fn the_range_of_a_twins_operand_is_checked() {
    for op in ["WaveActiveOp", "TwinWaveActiveOp"] {
        let folder = Twins::new(
            &["WaveActiveOp"],
            &format!(
                r#"def : Direct<"twin.any", {op}>;  def : SpirvExtInst<"Twins", 1, "twin.any">;
                def : Rule<"twin.odd", (ins $x), ({op} $x, 7, Signed)>;
                def : SpirvExtInst<"Twins", 2, "twin.odd">;"#
            ),
        );
        folder.write(
            "a.comp",
            &LOOP.replace(
                "root(float x);",
                "any_(float x, int kind, int sign);\n#define root(x) any_(x, 7, 0)",
            ),
        );
        let refusal = folder.run("a.comp -DF=root -o out.dxil", 1);
        assert!(refusal.contains("`kind` of `shader.any` must be from 0 to 3"), "{refusal}");
        folder.run("a.comp -DF=total -o out.dxil", 0);
        let faults = folder.run("check out.dxil", 1);
        assert!(faults.contains("the kind of WaveActiveOp is above 3"), "{faults}");
    }
}

#[test]
fn an_added_flag_reaches_the_feature_bits() {
    let folder = Twins::new(
        &[],
        r#"def NewFlag : ShaderFlag<45, 35, "New.", Since<6, 1>>;
        def TwinNew : UnaryFloat<9000, "New."> { let flags = [NewFlag]; let available = [Since<6, 1>]; }
        def : Direct<"twin.new", TwinNew>;  def : SpirvExtInst<"Twins", 1, "twin.new">;"#,
    );
    folder.write("a.comp", LOOP);
    folder.compile("a.comp -DF=root", true);
    let bytes = folder.0.read("out.dxil");
    let part = bytes.windows(4).position(|name| name == b"SFI0").unwrap();
    assert_eq!(bytes[part + 8..part + 16], (1u64 << 35).to_le_bytes());
}

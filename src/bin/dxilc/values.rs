//! Parsers for the values of flags.

use std::str::FromStr;

use clap::ValueEnum;
use dxilc::{Domain, FlatLayout, Flip, Mapping, Register, RegisterClass, ShaderModel};
use dxilc::{Shift, Spacing, SpecValue, Stage, Tessellation};

type Parsed<T> = Result<T, String>;

/// A stage by its name in Vulkan, with the names of Direct3D, glslang, glslc and Mesa as aliases.
#[derive(ValueEnum, Clone, Copy)]
pub enum StageName {
    #[value(aliases = ["vert", "vs"])]
    Vertex,
    #[value(aliases = ["tesc", "tesscontrol", "tess-ctrl", "hull", "hs"])]
    TessellationControl,
    #[value(aliases = ["tese", "tesseval", "tess-eval", "domain", "ds"])]
    TessellationEvaluation,
    #[value(aliases = ["geom", "gs"])]
    Geometry,
    #[value(aliases = ["frag", "pixel", "ps"])]
    Fragment,
    #[value(aliases = ["comp", "cs"])]
    Compute,
    #[value(aliases = ["amplification", "as"])]
    Task,
    #[value(alias = "ms")]
    Mesh,
    #[value(alias = "rgen")]
    RayGeneration,
    #[value(alias = "rint")]
    Intersection,
    #[value(alias = "rahit")]
    AnyHit,
    #[value(alias = "rchit")]
    ClosestHit,
    #[value(alias = "rmiss")]
    Miss,
    #[value(alias = "rcall")]
    Callable,
}

impl From<StageName> for Stage {
    fn from(name: StageName) -> Self {
        match name {
            StageName::Vertex => Self::Vertex,
            StageName::TessellationControl => Self::TessellationControl,
            StageName::TessellationEvaluation => Self::TessellationEvaluation,
            StageName::Geometry => Self::Geometry,
            StageName::Fragment => Self::Fragment,
            StageName::Compute => Self::Compute,
            StageName::Task => Self::Task,
            StageName::Mesh => Self::Mesh,
            StageName::RayGeneration => Self::RayGeneration,
            StageName::Intersection => Self::Intersection,
            StageName::AnyHit => Self::AnyHit,
            StageName::ClosestHit => Self::ClosestHit,
            StageName::Miss => Self::Miss,
            StageName::Callable => Self::Callable,
        }
    }
}

/// DXC's target profile. A library has no one stage.
#[derive(Clone, Copy)]
pub struct Profile {
    pub stage: Option<Stage>,
    pub model: ShaderModel,
    /// It asks for a root signature alone, of this minor version.
    pub root_signature: Option<u8>,
}

pub fn profile(text: &str) -> Parsed<Profile> {
    let wrong = "expected vs, hs, ds, gs, ps, cs, as, ms or lib and a model, as in ps_6_0";
    let (kind, model) = text.split_once('_').ok_or(wrong)?;
    if let ("rootsig", "1_0" | "1_1") = (kind, model) {
        let root_signature = Some(u8::from(model == "1_1"));
        return Ok(Profile { stage: None, model: ShaderModel::V6_6, root_signature });
    }
    let stage = match kind {
        "lib" => None,
        _ if kind.len() == 2 => Some(StageName::from_str(kind, true).map_err(|_| wrong)?.into()),
        _ => return Err(wrong.into()),
    };
    // DXC takes the models before DXIL for 6.0.
    let model = if ["4_0", "4_1", "5_0", "5_1"].contains(&model) { "6_0" } else { model };
    Ok(Profile {
        stage,
        root_signature: None,
        model: model.parse().map_err(|error| format!("{error}"))?,
    })
}

/// `ID=VALUE`.
pub fn specialization(text: &str) -> Parsed<(u32, SpecValue)> {
    let (id, value) = text.split_once('=').ok_or("expected ID=VALUE, as in 0=64")?;
    let parsed = match value.strip_prefix("0x").or(value.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(SpecValue::Bits),
        None => (value.parse().ok().map(SpecValue::Bool))
            .or(value.parse().ok().map(SpecValue::Int))
            .or(value.parse().ok().map(SpecValue::Float)),
    };
    let wrong = "the value must be true, false, a number, or a bit pattern such as 0x3f800000";
    Ok((number(id)?, parsed.ok_or(wrong)?))
}

/// `DOMAIN,SPACING,WINDING,POINTS`. Each word tells what it is, so any may be left out.
pub fn tessellation(text: &str) -> Parsed<Tessellation> {
    let mut state = Tessellation::default();
    for word in text.split(',').filter(|word| !word.is_empty()) {
        let is_repeated = match &*word.replace('_', "-") {
            "triangles" => state.domain.replace(Domain::Triangles).is_some(),
            "quads" => state.domain.replace(Domain::Quads).is_some(),
            "isolines" => state.domain.replace(Domain::Isolines).is_some(),
            "equal" => state.spacing.replace(Spacing::Equal).is_some(),
            "fractional-even" => state.spacing.replace(Spacing::FractionalEven).is_some(),
            "fractional-odd" => state.spacing.replace(Spacing::FractionalOdd).is_some(),
            "cw" => state.clockwise.replace(true).is_some(),
            "ccw" => state.clockwise.replace(false).is_some(),
            "point-mode" => std::mem::replace(&mut state.point_mode, true),
            _ => {
                let points = word.parse().map_err(|_| {
                    "expected triangles, quads or isolines; equal, fractional-even or \
                     fractional-odd; cw or ccw; and the points of a patch"
                })?;
                state.input_points.replace(points).is_some()
            }
        };
        if is_repeated {
            return Err(format!("`{word}` says again what an earlier word has said"));
        }
    }
    Ok(state)
}

/// As [`register`], where `u` may stand before the number.
pub fn uav_register(text: &str) -> Parsed<Register> {
    register(&text.replacen(":u", ":", 1))
}

/// `SPACE:REGISTER`.
pub fn register(text: &str) -> Parsed<Register> {
    let (space, register) = text.split_once(':').ok_or("expected SPACE:REGISTER, as in 0:1")?;
    Ok(Register { space: number(space)?, register: number(register.trim_start_matches('b'))? })
}

/// `SET:BINDING=SPACE:REGISTER`, where the register may start with the letter of one class.
pub fn mapping(text: &str) -> Parsed<Mapping> {
    let wrong = "expected SET:BINDING=SPACE:REGISTER, as in 1:0=0:4 or 1:0=0:t4";
    let (from, to) = text.split_once('=').ok_or(wrong)?;
    let ((set, binding), (space, register)) =
        from.split_once(':').zip(to.split_once(':')).ok_or(wrong)?;
    let class = register.get(..1).and_then(class);
    let register = number(&register[usize::from(class.is_some())..])?;
    let to = Register { space: number(space)?, register };
    Ok(Mapping { set: number(set)?, binding: number(binding)?, class, to })
}

/// `CLASS=N` or `SET:CLASS=N`.
pub fn shift(text: &str) -> Parsed<Shift> {
    let wrong = "expected CLASS=N or SET:CLASS=N with a class of t, u, b or s, as in t=16";
    let (target, by) = text.split_once('=').ok_or(wrong)?;
    let (set, letter) =
        target.split_once(':').map_or((None, target), |(set, letter)| (Some(set), letter));
    Ok(Shift {
        class: class(letter).ok_or(wrong)?,
        set: set.map(number).transpose()?,
        by: number(by)?,
    })
}

/// `SPACE,PER_SET,PER_BINDING`.
pub fn flat_layout(text: &str) -> Parsed<FlatLayout> {
    match text.split(',').map(number).collect::<Parsed<Vec<_>>>()?[..] {
        [space, per_set, per_binding] => Ok(FlatLayout { space, per_set, per_binding }),
        _ => Err("expected SPACE,PER_SET,PER_BINDING, as in 0,1000,10".into()),
    }
}

pub fn flip(text: &str) -> Parsed<Flip> {
    Ok(match text {
        "never" => Flip::Never,
        "always" => Flip::Always,
        "runtime-data" => Flip::RuntimeData,
        _ => {
            let mask =
                text.strip_prefix("0x").and_then(|digits| u16::from_str_radix(digits, 16).ok());
            Flip::Viewports(mask.ok_or(
                "expected never, always, runtime-data, or a mask of viewports such as 0x3",
            )?)
        }
    })
}

fn class(letter: &str) -> Option<RegisterClass> {
    match letter {
        "t" => Some(RegisterClass::Srv),
        "u" => Some(RegisterClass::Uav),
        "b" => Some(RegisterClass::Cbv),
        "s" => Some(RegisterClass::Sampler),
        _ => None,
    }
}

fn number<T: FromStr>(text: &str) -> Parsed<T> {
    text.parse().map_err(|_| format!("`{text}` is not a whole number in range"))
}

/// A year, or DXC's name for the next version, which it numbers 2029.
pub fn hlsl_version(text: &str) -> Result<u16, std::num::ParseIntError> {
    if text == "202x" { Ok(2029) } else { text.parse() }
}

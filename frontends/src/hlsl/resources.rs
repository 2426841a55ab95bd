//! HLSL's resource types, and the `register` and `packoffset` clauses.

use super::split_semantic;
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Srv,
    Uav,
    Cbv,
    Sampler,
}

impl Class {
    pub fn letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

/// `unorm` or `snorm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Range {
    Unorm,
    Snorm,
}

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub class: Class,
    /// The type's name in lower case, as `UserTypeGOOGLE` has it.
    pub user_type: String,
    /// Of its elements.
    pub range: Option<Range>,
}

impl Kind {
    pub fn from_name(name: &str) -> Option<Self> {
        const SHAPES: &[&str] = &[
            "Buffer",
            "ByteAddressBuffer",
            "StructuredBuffer",
            "Texture1D",
            "Texture1DArray",
            "Texture2D",
            "Texture2DArray",
            "Texture2DMS",
            "Texture2DMSArray",
            "Texture3D",
            "TextureCube",
            "TextureCubeArray",
        ];
        let has_shape =
            |prefix| name.strip_prefix(prefix).is_some_and(|shape| SHAPES.contains(&shape));
        let (class, name) = match name {
            "cbuffer" | "ConstantBuffer" => (Class::Cbv, "cbuffer"),
            "tbuffer" | "TextureBuffer" => (Class::Srv, "tbuffer"),
            "sampler" | "SamplerState" => (Class::Sampler, "SamplerState"),
            "SamplerComparisonState" => (Class::Sampler, name),
            "RaytracingAccelerationStructure" | "SubpassInput" | "SubpassInputMS" => {
                (Class::Srv, name)
            }
            "AppendStructuredBuffer" | "ConsumeStructuredBuffer" => (Class::Uav, name),
            _ if has_shape("") => (Class::Srv, name),
            _ if ["RW", "RasterizerOrdered", "Feedback"].into_iter().any(has_shape) => {
                (Class::Uav, name)
            }
            _ => return None,
        };
        Some(Self { class, user_type: name.to_ascii_lowercase(), range: None })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Resource {
    pub name: String,
    pub kind: Kind,
    pub register: Option<u32>,
    pub space: u32,
    pub coherent: bool,
    /// It is declared inside a `cbuffer` block.
    pub is_enclosed: bool,
    /// The byte offsets that `packoffset` gives to a constant buffer's members.
    pub offsets: HashMap<String, u32>,
}

/// One `register(...)` clause.
#[derive(Clone, Copy, Debug)]
pub(super) struct Register {
    /// The class's letter in lower case, and the number. `register(space1)` has neither.
    pub slot: Option<(char, u32)>,
    pub space: u32,
    /// It names the profile being compiled, so it goes before a clause that names none.
    pub specific: bool,
}

impl Register {
    /// Reads the tokens between the parentheses. `Ok(None)` is a clause for another profile.
    pub fn parse(mut tokens: &[&str], profile_prefix: &str) -> Result<Option<Self>, &'static str> {
        const MALFORMED: &str =
            "expected a register such as `t0`, a space such as `space1`, or both";
        let numbered = |text: &str| {
            let (name, _) = split_semantic(text);
            Some((name.to_ascii_lowercase(), text[name.len()..].parse::<u32>().ok()?))
        };
        let mut register = Self { slot: None, space: 0, specific: false };
        if let [profile, ",", rest @ ..] = tokens
            && let Some(prefix @ ("vs" | "ps" | "cs" | "gs" | "hs" | "ds" | "ms" | "as" | "lib")) =
                profile.split('_').next()
        {
            if prefix != profile_prefix {
                return Ok(None);
            }
            (register.specific, tokens) = (true, rest);
        }
        for part in tokens.split(|token| *token == ",") {
            let (first, added) = match part {
                [first] => (first, 0),
                [first, "[", added, "]"] => (first, added.parse().map_err(|_| MALFORMED)?),
                _ => return Err(MALFORMED),
            };
            let (name, number) = numbered(first).ok_or(MALFORMED)?;
            match name.as_bytes() {
                b"space" => register.space = number,
                // The last number stands for "no register".
                &[letter] => match number.checked_add(added).filter(|&number| number != u32::MAX) {
                    Some(number) => register.slot = Some((letter.into(), number)),
                    None => return Err("this register's number is too large"),
                },
                _ => return Err(MALFORMED),
            }
        }
        Ok(Some(register))
    }

    /// The clause that applies to a class.
    pub fn choose(clauses: &[Self], letter: char) -> Option<Self> {
        let fits = |clause: &&Self| clause.slot.is_none_or(|slot| slot.0 == letter);
        clauses
            .iter()
            .filter(fits)
            .max_by_key(|clause| (clause.specific, clause.slot.is_some()))
            .copied()
    }
}

/// The byte offset in `packoffset(c2.y)`, from the tokens between the parentheses.
pub(super) fn parse_pack_offset(tokens: &[&str]) -> Option<u32> {
    let (row, component) = match tokens {
        [row] => (row, 0),
        [row, ".", component] if component.len() == 1 => {
            (row, "xyzw".find(component).or("rgba".find(component))?)
        }
        _ => return None,
    };
    let row: u32 = row.strip_prefix(['c', 'C'])?.parse().ok()?;
    row.checked_mul(16)?.checked_add(4 * component as u32)
}

impl Resource {
    /// The constant buffer of the variables that are declared outside any.
    pub fn globals() -> Self {
        Self {
            name: "$Globals".into(),
            kind: Kind { class: Class::Cbv, user_type: "cbuffer".into(), range: None },
            register: None,
            space: 0,
            coherent: false,
            is_enclosed: false,
            offsets: HashMap::new(),
        }
    }
}

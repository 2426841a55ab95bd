//! Changes the text of a module in ways that mostly get past LLVM's parser and verifier.

use std::collections::BTreeMap;

use dxilc_shader_ir::Intrinsic;
use fastrand::Rng;
use serde_json::Value;

const NUMBERS: [u64; 17] =
    [0, 1, 2, 3, 4, 5, 7, 8, 9, 16, 31, 32, 33, 255, 65_536, 0x7fff_ffff, 0xffff_ffff];
const FLOATS: [&str; 6] =
    ["0.0", "-0.0", "-1.0", "4096.0", "0x7FF0000000000000", "0x7FF8000000000000"];
const INTEGER_TYPES: [&str; 6] = ["i1", "i8", "i16", "i24", "i32", "i64"];
/// Each with its name as an overload.
const FLOAT_TYPES: [(&str, &str); 3] = [("half", "f16"), ("float", "f32"), ("double", "f64")];

/// Words that can stand for each other.
const FAMILIES: [&str; 9] = [
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "fadd fsub fmul fdiv frem",
    "eq ne ult sgt",
    "zext sext",
    "uitofp sitofp",
    "global constant",
    "addrspace(1) addrspace(2) addrspace(3) addrspace(4) addrspace(5)",
    "vertex fragment compute",
    "position depth clip_distance cull_distance layer sample_mask front_facing instance_id thread_id",
];

pub struct Mutator {
    /// Every value that a field of the interface has in some module, by the field's name.
    fields: BTreeMap<String, Vec<Value>>,
}

impl Mutator {
    pub fn new(modules: &[String]) -> Self {
        let mut fields = BTreeMap::<String, Vec<Value>>::new();
        for (_, mut interface, _) in modules.iter().filter_map(|module| split_interface(module)) {
            for_each_field(&mut interface, &mut |name, value| {
                let known = fields.entry(name.to_owned()).or_default();
                if !known.contains(value) {
                    known.push(value.clone());
                }
            });
        }
        Self { fields }
    }

    /// A case's number is its whole seed.
    pub fn mutate(&self, module: &str, case: u64) -> String {
        let (random, mut module) = (&mut Rng::with_seed(case), module.to_owned());
        for _ in 0..random.u8(1..=2) {
            let changed = (0..20).find_map(|_| match random.u8(..12) {
                0..3 => self.change_interface(&module, random),
                3..6 => change_operand(&module, random),
                6 => change_number(&module, random),
                7 => change_type(&module, random),
                8 => change_word(&module, random),
                9 => change_callee(&module, random),
                10 => change_label(&module, random),
                _ => change_line(&module, random),
            });
            module = changed.unwrap_or(module);
        }
        module
    }

    fn change_interface(&self, module: &str, random: &mut Rng) -> Option<String> {
        let (before, mut interface, after) = split_interface(module)?;
        let mut count = 0;
        for_each_field(&mut interface, &mut |_, _| count += 1);
        let (chosen, mut seen) = (random.usize(1..=count), 0);
        for_each_field(&mut interface, &mut |name, value| {
            seen += 1;
            match value {
                _ if seen != chosen => {}
                Value::Bool(flag) => *flag = !*flag,
                Value::Number(_) => *value = pick(&NUMBERS, random).into(),
                Value::Array(items) if !items.is_empty() && random.bool() => {
                    items.push(pick(items, random))
                }
                _ => *value = self.fields.get(name).map_or(Value::Null, |all| pick(all, random)),
            }
        });
        Some([before, &interface.to_string().replace('"', "'"), after].concat())
    }
}

fn pick<T: Clone>(items: &[T], random: &mut Rng) -> T {
    items[random.usize(..items.len())].clone()
}

/// The interface, and the text on either side of it.
fn split_interface(module: &str) -> Option<(&str, Value, &str)> {
    let start = module.find("{'entries'")?;
    let end = start + module[start..].find('"')?;
    let interface = serde_json::from_str(&module[start..end].replace('\'', "\"")).ok()?;
    Some((&module[..start], interface, &module[end..]))
}

fn for_each_field(value: &mut Value, visit: &mut dyn FnMut(&str, &mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_field(item, visit)),
        Value::Object(fields) => {
            for (name, field) in fields {
                for_each_field(field, visit);
                visit(name, field);
            }
        }
        _ => {}
    }
}

/// The module cut into words and single separators, and how many of those come before its attributes.
fn tokens(module: &str) -> (Vec<&str>, usize) {
    let mut tokens = Vec::new();
    for piece in module.split_inclusive([' ', ',', '\n', '"', '=', '[', ']', '<', '>', '{', '}']) {
        let (word, separator) = piece.split_at(piece.len() - 1);
        // A call's brackets part its operands, and those of an address space belong to the word.
        match word.split_once('(').filter(|_| !word.ends_with(')') || word.starts_with('@')) {
            Some((callee, first)) => tokens.extend([callee, "(", first]),
            None if word.ends_with(')') && !word.contains('(') => {
                tokens.extend([&word[..word.len() - 1], ")"])
            }
            None => tokens.push(word),
        }
        tokens.push(separator);
    }
    let is_tail = |token: &&str| matches!(*token, "attributes" | "!shader.interface");
    let code = tokens.iter().position(is_tail).unwrap_or(tokens.len());
    (tokens, code)
}

/// Replaces one of the tokens that `is_wanted` takes.
fn change_token(
    module: &str,
    random: &mut Rng,
    is_wanted: impl Fn(&[&str], usize) -> bool,
    new: impl FnOnce(&[&str], usize, &mut Rng) -> String,
) -> Option<String> {
    let (mut tokens, code) = tokens(module);
    let at = random.choice((2..code).filter(|&at| is_wanted(&tokens, at)).collect::<Vec<_>>())?;
    let new = new(&tokens, at, random);
    tokens[at] = &new;
    Some(tokens.concat())
}

fn is_number(token: &str) -> bool {
    token.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit())
}

/// Gives a typed operand a constant, or another value of its type from further up.
fn change_operand(module: &str, random: &mut Rng) -> Option<String> {
    let is_operand = |tokens: &[&str], at: usize| {
        let (ty, token) = (tokens[at - 2], tokens[at]);
        let is_type = INTEGER_TYPES.contains(&ty)
            || FLOAT_TYPES.iter().any(|float| float.0 == ty)
            || ty == "ptr"
            || ty.starts_with("addrspace");
        let is_value = token.starts_with(['%', '@']) && tokens.get(at + 1) != Some(&"(");
        is_type && (is_value || is_number(token) || matches!(token, "undef" | "true" | "false"))
    };
    change_token(module, random, is_operand, |tokens, at, random| {
        let ty = tokens[at - 2];
        let alike = (2..=at).filter(|&other| tokens[other - 2] == ty && is_operand(tokens, other));
        match random.u8(..6) {
            0 => pick(&["undef", "poison", "zeroinitializer"], random).to_owned(),
            1 | 2 if ty.starts_with('i') => pick(&NUMBERS, random).to_string(),
            1 | 2 if FLOAT_TYPES.iter().any(|it| it.0 == ty) => pick(&FLOATS, random).to_owned(),
            _ => tokens[pick(&alike.collect::<Vec<_>>(), random)].to_owned(),
        }
    })
}

/// Any whole number: a length, an index, an alignment, a binding.
fn change_number(module: &str, random: &mut Rng) -> Option<String> {
    let is_whole = |tokens: &[&str], at: usize| tokens[at].parse::<i64>().is_ok();
    change_token(module, random, is_whole, |_, _, random| pick(&NUMBERS, random).to_string())
}

fn change_label(module: &str, random: &mut Rng) -> Option<String> {
    let is_label = |tokens: &[&str], at: usize| tokens[at - 2] == "label";
    change_token(module, random, is_label, |tokens, _, random| {
        let labels: Vec<_> = (2..tokens.len()).filter(|&at| is_label(tokens, at)).collect();
        tokens[pick(&labels, random)].to_owned()
    })
}

/// One word of a family, here or everywhere.
fn change_word(module: &str, random: &mut Rng) -> Option<String> {
    let family: Vec<_> = pick(&FAMILIES, random).split(' ').collect();
    let (old, new) = (pick(&family, random), pick(&family, random));
    if old.starts_with("addrspace") {
        return module.contains(old).then(|| module.replace(old, new));
    }
    change_token(module, random, |tokens, at| family.contains(&tokens[at]), |_, _, _| new.into())
}

/// A type throughout the module, overloads included; or in one line.
fn change_type(module: &str, random: &mut Rng) -> Option<String> {
    let types: Vec<_> =
        if random.bool() { FLOAT_TYPES.into() } else { INTEGER_TYPES.map(|it| (it, it)).into() };
    let (old, new) = (pick(&types, random), pick(&types, random));
    let lines: Vec<_> = module.lines().filter(|line| line.contains(old.0)).collect();
    let part = if random.bool() { module } else { random.choice(lines)? };
    Some(module.replace(part, &part.replace(old.0, new.0).replace(old.1, new.1)))
}

/// An intrinsic, for another with the same types.
fn change_callee(module: &str, random: &mut Rng) -> Option<String> {
    let declared = module.lines().filter(|line| line.starts_with("declare "));
    let line = random.choice(declared.collect::<Vec<_>>())?;
    let name = line.split_once('@')?.1.split_once('(')?.0;
    let old = Intrinsic::named(Intrinsic::strip_overload(name))?;
    let shape = |intrinsic: Intrinsic| {
        let types = intrinsic.operands().iter().map(|it| &it.ty).chain([&intrinsic.info().result]);
        types.map(ToString::to_string).collect::<Vec<_>>()
    };
    let alike: Vec<_> = Intrinsic::ALL.iter().filter(|&&it| shape(it) == shape(old)).collect();
    let new = name.replace(old.name(), pick(&alike, random).name());
    let module = if module.contains(&new) { module.replace(line, "") } else { module.to_owned() };
    Some(module.replace(&format!("@{name}("), &format!("@{new}(")))
}

/// Drops an instruction that has no result, or repeats it further down.
fn change_line(module: &str, random: &mut Rng) -> Option<String> {
    let mut lines: Vec<_> = module.lines().collect();
    let has_no_result = |&at: &usize| {
        ["call void", "store "].iter().any(|start| lines[at].trim_start().starts_with(start))
    };
    let places: Vec<_> = (0..lines.len()).filter(has_no_result).collect();
    let chosen = random.choice(0..places.len())?;
    let line = lines[places[chosen]];
    match random.bool() {
        true => lines.insert(pick(&places[chosen..], random), line),
        false => lines[places[chosen]] = "",
    }
    Some(lines.join("\n") + "\n")
}

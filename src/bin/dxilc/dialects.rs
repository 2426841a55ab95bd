//! Respells the flags of DXC and glslc as ours, before the command line is parsed.

use std::ffi::OsString;
use std::path::Path;

use crate::failure::{Failure, Result};

enum Meaning {
    /// Our flag. The value follows directly, after `=` or `:`, or as the next argument.
    Value(&'static str),
    Switch(&'static str),
    /// Asks for what dxilc does anyway.
    Nothing,
}
use Meaning::*;

const FLAGS: &[(&str, Meaning)] = &[
    // DXC
    ("Fo", Value("--output")),
    ("Fc", Value("--listing")),
    ("Fh", Value("--header")),
    ("Vn", Value("--header-variable")),
    ("Frs", Value("--root-signature")),
    ("HV", Value("--hlsl-version")),
    ("validator-version", Value("--validator-version")),
    ("Od", Switch("-O0")),
    ("Zpr", Switch("--matrices=row-major")),
    ("Zpc", Switch("--matrices=column-major")),
    ("enable-16bit-types", Switch("--enable-16bit-types")),
    ("rootsig-define", Value("--root-signature-define")),
    ("force-rootsig-ver", Value("--root-signature-version")),
    ("force_rootsig_ver", Value("--root-signature-version")),
    ("Qstrip_rootsignature", Switch("--strip-root-signature")),
    ("Zi", Switch("--debug-info=full")),
    ("Zs", Switch("--debug-info=sources")),
    ("Fd", Value("--pdb")),
    ("Fre", Value("--direct3d-reflection")),
    ("Qembed_debug", Switch("--embed-debug-info")),
    ("Qstrip_debug", Switch("--strip-debug-info")),
    ("Qstrip_reflect", Switch("--strip-reflection")),
    ("Qstrip_priv", Switch("--strip-private-data")),
    ("WX", Switch("--warnings=error")),
    ("no-warnings", Switch("--warnings=ignore")),
    ("help", Switch("--help")),
    ("?", Switch("--help")),
    ("nologo", Nothing),
    ("Vd", Nothing),
    ("Zsb", Nothing),
    ("Qsource_in_debug_module", Nothing),
    // Both
    ("MD", Switch("--write-depfile")),
    ("MF", Value("--depfile")),
    ("MT", Value("--depfile-target")),
    // glslc
    ("fshader-stage", Value("--stage")),
    ("fentry-point", Value("--entry")),
    ("O", Switch("-O2")),
    ("Os", Switch("-O2")),
    ("g", Switch("--debug-info=full")),
    ("Werror", Switch("--warnings=error")),
    ("w", Switch("--warnings=ignore")),
    ("c", Nothing),
];

/// Our own flags of one letter that DXC also takes after a slash.
const SHARED_LETTERS: [char; 5] = ['T', 'E', 'D', 'I', 'O'];

/// `command` tells which flags take a value, since a value is never respelled.
pub fn respell(arguments: Vec<OsString>, command: &clap::Command) -> Result<Vec<OsString>> {
    let mut respelled: Vec<OsString> = Vec::with_capacity(arguments.len());
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        if argument == "--" {
            respelled.push(argument);
            respelled.extend(arguments);
            break;
        }
        let flag = match argument.to_str().and_then(foreign_flag) {
            Some(name) => match translate(name, command)? {
                Some(flag) => flag.into(),
                None => continue,
            },
            None => argument,
        };
        let awaits_value = flag.to_str().is_some_and(|flag| awaits_value(flag, command));
        respelled.push(flag);
        if awaits_value {
            respelled.extend(arguments.next());
        }
    }
    Ok(respelled)
}

/// What follows a single dash; or a slash, where that is a flag of DXC's and no path.
fn foreign_flag(argument: &str) -> Option<&str> {
    if let Some(name) = argument.strip_prefix('/') {
        let is_known = name.starts_with(SHARED_LETTERS) || lookup(name).is_some();
        return (is_known && !name.contains('/') && !Path::new(argument).exists()).then_some(name);
    }
    argument.strip_prefix('-').filter(|name| !name.is_empty() && !name.starts_with('-'))
}

/// The meaning of a flag, and the text after its name.
fn lookup(name: &str) -> Option<(&'static Meaning, &str)> {
    FLAGS.iter().find_map(|(known, meaning)| {
        let rest = name.strip_prefix(known)?;
        (rest.is_empty() || matches!(meaning, Value(_))).then_some((meaning, rest))
    })
}

fn translate(name: &str, command: &clap::Command) -> Result<Option<String>> {
    Ok(match lookup(name) {
        Some((Nothing, _)) => None,
        Some((Switch(flag) | Value(flag), "")) => Some((*flag).to_owned()),
        Some((Switch(flag) | Value(flag), value)) => {
            Some(format!("{flag}={}", value.strip_prefix(['=', ':']).unwrap_or(value)))
        }
        None => {
            let mut letters = name.chars();
            let letter = letters.next();
            let own = command.get_arguments().find(|argument| argument.get_short() == letter);
            // Left to clap, `-Vi` would be `-V` and `-i`, and `-Zx` an unknown `-Z`.
            if letters.next().is_some() && !own.is_some_and(|own| own.get_action().takes_values()) {
                let message = format!("unknown flag -{name}; `dxilc --help` lists the flags");
                return Err(Failure::wrong_call(message));
            }
            Some(format!("-{name}"))
        }
    })
}

fn awaits_value(flag: &str, command: &clap::Command) -> bool {
    let long = flag.strip_prefix("--");
    let short = flag.strip_prefix('-').and_then(|letter| letter.parse::<char>().ok());
    command.get_arguments().any(|argument| {
        let is_named = long.is_some() && argument.get_long() == long
            || short.is_some() && argument.get_short() == short;
        is_named && argument.get_action().takes_values() && !argument.is_require_equals_set()
    })
}

//! Counts the verdicts of a run, and groups its failures by cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::{Likeness, Outcome, Verdict};

const VERDICTS: [Verdict; 4] =
    [Verdict::Valid, Verdict::Refused, Verdict::Invalid, Verdict::Crashed];
const NAMES_PER_CAUSE: usize = 3;

/// The outcomes of a run. Displays as failures by cause, then counts.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    pub outcomes: Vec<Outcome>,
    pub(super) asked_vkd3d: bool,
}

impl Report {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.verdict == verdict).count()
    }

    /// The valid outputs whose interface is not that of their input.
    pub fn changed(&self) -> impl Iterator<Item = &Outcome> {
        let differs = |likeness: &Likeness| likeness.difference.is_some();
        self.outcomes.iter().filter(move |it| it.likeness.as_ref().is_some_and(differs))
    }

    fn write_likeness(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let compared = self.outcomes.iter().filter_map(|it| Some((it.likeness.as_ref()?, it)));
        let mut ratios: Vec<_> =
            compared.map(|(it, of)| (it.operations, &of.shader.name)).collect();
        ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((most, name)) = ratios.first() else { return Ok(()) };
        let count = ratios.len();
        writeln!(out, "the same interface: {} of {count}", count - self.changed().count())?;
        let mean =
            |of: fn(f64) -> f64| ratios.iter().map(|it| of(it.0)).sum::<f64>() / count as f64;
        let (geometric, arithmetic) = (mean(f64::ln).exp(), mean(f64::from));
        writeln!(
            out,
            "operations: {geometric:.3} times the input's (geometric mean; arithmetic {arithmetic:.3})"
        )?;
        writeln!(out, "most operations: {most:.3} times, {name}")
    }

    fn write_causes<'a>(
        out: &mut Formatter<'_>,
        verdict: &dyn Display,
        outcomes: impl Iterator<Item = &'a Outcome>,
    ) -> fmt::Result {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for outcome in outcomes {
            groups.entry(normalize(&outcome.cause())).or_default().push(&outcome.shader.name);
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|(_, names)| Reverse(names.len()));
        for (cause, names) in groups {
            writeln!(out, "{verdict} {:4}  {cause}", names.len())?;
            for name in names.iter().take(NAMES_PER_CAUSE) {
                writeln!(out, "{:16}{name}", "")?;
            }
        }
        Ok(())
    }

    fn write_lacks(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut counts = BTreeMap::<_, usize>::new();
        for lack in self.outcomes.iter().filter_map(|outcome| outcome.vkd3d_lacks.as_ref()) {
            *counts.entry(lack).or_default() += 1;
        }
        let converted = self.count(Verdict::Valid) - counts.values().sum::<usize>();
        writeln!(out, "vkd3d converts {converted}")?;
        counts.iter().try_for_each(|(lack, count)| writeln!(out, "vkd3d lacks {lack}: {count}"))
    }

    fn write_counts(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut stages = BTreeMap::<_, [usize; 4]>::new();
        for outcome in &self.outcomes {
            stages.entry(outcome.shader.stage).or_default()[outcome.verdict as usize] += 1;
        }
        writeln!(out, "\n{:16} shaders   valid refused invalid crashed", "")?;
        let all = ("all", VERDICTS.map(|verdict| self.count(verdict)));
        for (stage, counts @ [valid, refused, invalid, crashed]) in stages.into_iter().chain([all])
        {
            let total: usize = counts.iter().sum();
            let percent = 100.0 * valid as f64 / total.max(1) as f64;
            write!(out, "{stage:16}{total:8}{valid:8}{refused:8}{invalid:8}{crashed:8}")?;
            writeln!(out, "  {percent:5.1}% valid")?;
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for &verdict in &VERDICTS[1..] {
            Self::write_causes(
                out,
                &verdict,
                self.outcomes.iter().filter(|it| it.verdict == verdict),
            )?;
        }
        Self::write_causes(out, &"changed", self.changed())?;
        self.write_counts(out)?;
        self.write_likeness(out)?;
        if self.asked_vkd3d {
            self.write_lacks(out)?;
        }
        if let Some(slowest) = self.outcomes.iter().max_by_key(|outcome| outcome.time) {
            writeln!(out, "slowest: {:.3} s, {}", slowest.time.as_secs_f64(), slowest.shader.name)?;
        }
        Ok(())
    }
}

impl Display for Verdict {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Outcome {
    /// The one line of the message that says most, without the shader's path.
    pub fn cause(&self) -> String {
        let message = self.message.replace(&*self.shader.path.to_string_lossy(), "FILE");
        let lines: Vec<_> = message.lines().filter(|line| !line.contains("warning:")).collect();
        // A panic gives its place on one line and its reason on the next.
        if let Some(at) = lines.iter().position(|line| line.contains("panicked at")) {
            let place = lines[at].split_once("panicked at").map_or("", |(_, place)| place);
            return format!("panic at{place} {}", lines.get(at + 1).unwrap_or(&""));
        }
        let error = lines.iter().find(|line| line.contains("error:") || line.contains(": E"));
        error.or(lines.first()).map_or("", |line| line.trim()).to_owned()
    }
}

/// Blanks what differs between shaders with one fault: numbers, `%ids` and `'quoted names'`.
/// Digits inside a word, as in `i64`, stay.
fn normalize(cause: &str) -> String {
    let in_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut result = String::new();
    let mut rest = cause;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let starts_word = !result.ends_with(in_word);
        rest = match first {
            '%' if after.starts_with(in_word) => {
                result.push_str("%_");
                after.trim_start_matches(in_word)
            }
            '0'..='9' if starts_word => {
                result.push('N');
                after.trim_start_matches(|character: char| {
                    character.is_ascii_hexdigit() || character == 'x'
                })
            }
            '\'' | '"' if starts_word && after.contains(first) => {
                result.extend([first, '_', first]);
                after.split_once(first).map_or("", |(_, rest)| rest)
            }
            _ => {
                result.push(first);
                after
            }
        };
    }
    result
}

#[cfg(test)]
mod tests {
    use super::normalize;

    #[test]
    fn numbers_ids_and_names_are_blanked() {
        assert_eq!(
            normalize("%12 = OpFoo at 0x1f: the shader's 'color' is an i64, not 3"),
            "%_ = OpFoo at N: the shader's '_' is an i64, not N"
        );
    }
}

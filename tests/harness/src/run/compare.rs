//! Judges what a run left in its resources: against expected values, and against the original's run.

use super::Test;
use super::values::Encoding;

/// The bytes of each resource after a run; empty for those that hold none.
pub type Contents = Vec<Vec<u8>>;

/// How far a number may be from the wanted one. By default the bits must match, but for a NaN's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tolerance {
    /// With any count, zero too, the two zeros are equal.
    pub ulps: Option<u64>,
    pub absolute: f64,
    /// A fraction of the wanted value.
    pub relative: f64,
    /// Whether a wanted denormal of 32 or 64 bits may come as zero.
    pub flush: bool,
}

impl Tolerance {
    pub fn accepts(&self, scalar: Encoding, wanted: u64, got: u64) -> bool {
        if wanted == got {
            return true;
        }
        if !scalar.is_float() {
            return (scalar.integer(wanted) - scalar.integer(got)).abs() as f64 <= self.absolute;
        }
        let (a, b) = (scalar.decode(wanted), scalar.decode(got));
        if !a.is_finite() || !b.is_finite() {
            return a.is_nan() && b.is_nan();
        }
        let sign = 1 << (scalar.bits() - 1);
        let rank = |bits: u64| i128::from(bits & !sign) * if bits & sign == 0 { 1 } else { -1 };
        let denormal = a.is_subnormal() || (scalar == Encoding::F32 && (a as f32).is_subnormal());
        let margin = self.absolute + self.relative * a.abs();
        self.ulps.is_some_and(|ulps| (rank(wanted) - rank(got)).abs() <= ulps.into())
            || (margin > 0.0 && (a - b).abs() <= margin)
            || (self.flush && denormal && got == wanted & sign)
    }
}

#[derive(Debug)]
pub(super) struct Expectation {
    pub resource: usize,
    pub offset: usize,
    /// `None` takes any value.
    pub values: Vec<(Encoding, Option<u64>)>,
    pub tolerance: Tolerance,
}

/// How like the original's a resource must be, where that is not byte for byte.
#[derive(Debug)]
pub(super) struct Likeness {
    pub resource: usize,
    pub scalar: Encoding,
    pub tolerance: Tolerance,
}

/// The wrong numbers of a run: all are counted, the first few described.
#[derive(Default)]
pub(super) struct Differences {
    count: usize,
    lines: Vec<String>,
}

impl Differences {
    fn add(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        if self.lines.len() < 8 {
            self.lines.push(describe());
        }
    }

    pub fn report(&self) -> Option<String> {
        let count = self.count;
        (count > 0).then(|| format!("wrong values: {count}\n  {}", self.lines.join("\n  ")))
    }

    pub fn with_expectations(test: &Test, contents: &Contents) -> Self {
        let mut differences = Self::default();
        for &Expectation { resource, mut offset, ref values, tolerance } in &test.expectations {
            for &(scalar, wanted) in values {
                let place = || place(test, resource, offset);
                let Some(bytes) = contents[resource].get(offset..offset + scalar.size()) else {
                    differences.add(|| format!("{}: past the end", place()));
                    break;
                };
                let got = scalar.read(bytes);
                if let Some(wanted) = wanted.filter(|&bits| !tolerance.accepts(scalar, bits, got)) {
                    let (got, wanted) = (scalar.show(got), scalar.show(wanted));
                    differences.add(|| format!("{}: {got}, expected {wanted}", place()));
                }
                offset += scalar.size();
            }
        }
        differences
    }

    /// Compares all that no expectation covers.
    pub fn add_those_with_original(&mut self, test: &Test, original: &Contents, ours: &Contents) {
        for (resource, (original, ours)) in original.iter().zip(ours).enumerate() {
            if original == ours {
                continue;
            }
            let mut ours = ours.clone();
            for expectation in test.expectations.iter().filter(|e| e.resource == resource) {
                let size: usize = expectation.values.iter().map(|(scalar, _)| scalar.size()).sum();
                let covered = ours.iter_mut().zip(original).skip(expectation.offset).take(size);
                covered.for_each(|(ours, original)| *ours = *original);
            }
            let (scalar, tolerance) = match test.likenesses.iter().find(|l| l.resource == resource)
            {
                Some(likeness) => (likeness.scalar, likeness.tolerance),
                None => {
                    let texture = test.plan.texture(resource);
                    (texture.map_or(Encoding::U32, |t| t.format.scalar), Tolerance::default())
                }
            };
            for offset in (0..ours.len()).step_by(scalar.size()) {
                let (wanted, got) =
                    (scalar.read(&original[offset..]), scalar.read(&ours[offset..]));
                if !tolerance.accepts(scalar, wanted, got) {
                    self.add(|| {
                        let (got, wanted) = (scalar.show(got), scalar.show(wanted));
                        let place = place(test, resource, offset);
                        format!("{place}: {got}, but the reference gives {wanted}")
                    });
                }
            }
        }
    }
}

fn place(test: &Test, resource: usize, offset: usize) -> String {
    let Test { plan, labels, .. } = test;
    if let Some(label) = labels.get(&(resource, offset)) {
        return label.clone();
    }
    let name = &plan.resources[resource].name;
    let Some(texture) = plan.texture(resource) else { return format!("{name} at byte {offset}") };
    let mip = (1..texture.mips).filter(|&mip| texture.mip_offset(mip) <= offset).count() as u32;
    let number = (offset - texture.mip_offset(mip)) / texture.format.scalar.size();
    let (texel, channel) = (number / texture.format.channels, number % texture.format.channels);
    let [width, height, _] = texture.mip_extent(mip).map(|length| length as usize);
    let (x, y, z) = (texel % width, texel / width % height, texel / width / height);
    format!("{name} at {x},{y},{z} mip {mip} channel {channel}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(tolerance: Tolerance, wanted: f32, got: f32) -> bool {
        tolerance.accepts(Encoding::F32, wanted.to_bits().into(), got.to_bits().into())
    }

    #[test]
    fn exact_comparison_tells_the_zeros_apart_but_not_the_nans() {
        assert!(!accepts(Tolerance::default(), 0.0, -0.0));
        assert!(accepts(Tolerance::default(), f32::NAN, -f32::NAN));
        assert!(!accepts(Tolerance::default(), f32::NAN, f32::INFINITY));
    }

    #[test]
    fn ulps_count_across_zero_and_stop_before_infinity() {
        let two = Tolerance { ulps: Some(2), ..Tolerance::default() };
        assert!(accepts(two, 1.0, 1.0f32.next_up().next_up()));
        assert!(!accepts(two, 1.0, 1.0f32.next_up().next_up().next_up()));
        assert!(accepts(two, 0.0f32.next_up(), 0.0f32.next_down()));
        assert!(!accepts(two, f32::MAX, f32::INFINITY));
    }
}

//! An SVG scatter plot of compile time against shader size, on logarithmic axes.

use std::ops::RangeInclusive;

use crate::compilers::Who;

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 440.0;
const MARGIN: f64 = 60.0;
/// By [`Who`]. People with any kind of color blindness can tell these apart.
const COLORS: [&str; 3] = ["#0072b2", "#e69f00", "#666666"];

pub struct Point {
    pub who: Who,
    pub words: usize,
    pub milliseconds: f64,
}

/// Whole powers of ten that cover some values, laid between two coordinates.
struct Axis {
    decades: RangeInclusive<i32>,
    ends: [f64; 2],
}

impl Axis {
    fn new(values: impl Iterator<Item = f64> + Clone, ends: [f64; 2]) -> Self {
        let decades = values.map(|value| value.log10().floor() as i32);
        let (low, high) = (decades.clone().min().unwrap_or(0), decades.max().unwrap_or(0));
        Self { decades: low..=high + 1, ends }
    }

    fn place(&self, value: f64) -> f64 {
        let (low, high) = (f64::from(*self.decades.start()), f64::from(*self.decades.end()));
        self.ends[0] + (self.ends[1] - self.ends[0]) * (value.log10() - low) / (high - low)
    }

    fn ticks(&self) -> impl Iterator<Item = (String, f64)> {
        let values = self.decades.clone().map(|decade| 10_f64.powi(decade));
        values.map(|value| (value.to_string(), self.place(value)))
    }
}

fn text(x: f64, y: f64, anchor: &str, color: &str, words: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}" fill="{color}">{words}</text>"#)
}

pub fn time_against_size(points: &[Point]) -> String {
    let (right, bottom) = (WIDTH - MARGIN / 2.0, HEIGHT - MARGIN);
    let across = Axis::new(points.iter().map(|point| point.words as f64), [MARGIN, right]);
    let up = Axis::new(points.iter().map(|point| point.milliseconds), [bottom, MARGIN]);

    let mut lines = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}""#),
        r#" font-family="sans-serif" font-size="14">"#.into(),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        text(MARGIN, MARGIN / 2.0, "start", "black", "Milliseconds of CPU time for one shader"),
        text(WIDTH / 2.0, HEIGHT - 15.0, "middle", "black", "Words of SPIR-V"),
    ];
    for (label, x) in across.ticks() {
        lines.push(format!(r#"<path d="M{x:.0} {MARGIN}V{bottom}" stroke="gainsboro"/>"#));
        lines.push(text(x, bottom + 20.0, "middle", "black", &label));
    }
    for (label, y) in up.ticks() {
        lines.push(format!(r#"<path d="M{MARGIN} {y:.0}H{right}" stroke="gainsboro"/>"#));
        lines.push(text(MARGIN - 8.0, y + 5.0, "end", "black", &label));
    }
    for (at, (who, color)) in Who::ALL.into_iter().zip(COLORS).enumerate() {
        // One path of round dots a compiler keeps the file small.
        let dots: String = (points.iter().filter(|point| point.who == who))
            .map(|point| (across.place(point.words as f64), up.place(point.milliseconds)))
            .map(|(x, y)| format!("M{x:.0} {y:.0}h.1"))
            .collect();
        if !dots.is_empty() {
            let style = r#"stroke-width="4" stroke-linecap="round" opacity="0.7""#;
            lines.push(format!(r#"<path d="{dots}" stroke="{color}" {style}/>"#));
            let x = right - 70.0 * (2 - at) as f64;
            lines.push(text(x, MARGIN / 2.0, "end", color, &format!("● {}", who.name())));
        }
    }
    lines.join("\n") + "\n</svg>\n"
}

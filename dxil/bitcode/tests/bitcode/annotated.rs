//! Bitstreams spelled out record by record, without the crate's writer.

use std::fmt::Write;

/// A value and its width in bits.
type Field = (u64, usize);

fn vbr(value: u64, width: usize) -> Vec<Field> {
    let more = 1 << (width - 1);
    match value / more {
        0 => vec![(value, width)],
        rest => [vec![(value % more + more, width)], vbr(rest, width)].concat(),
    }
}

pub fn text(prefix: &[u64], text: &str) -> Vec<u64> {
    prefix.iter().copied().chain(text.bytes().map(u64::from)).collect()
}

/// A bitstream as lines of a page: each has a note and some numbers, and a number has fields.
pub struct Annotated {
    lines: Vec<(String, Vec<Vec<Field>>)>,
    depth: usize,
}

impl Annotated {
    /// A whole stream, whose module block has these contents.
    pub fn module(contents: impl FnOnce(&mut Self)) -> Self {
        let mut out = Self { lines: Vec::new(), depth: 0 };
        out.line("B, C, 0xC0, 0xDE", b"BC\xC0\xDE".map(|byte| vec![(byte.into(), 8)]).into());
        out.block(8, "the module", contents);
        out
    }

    fn fields(&self) -> impl Iterator<Item = Field> {
        self.lines.iter().flat_map(|(_, numbers)| numbers.iter().flatten().copied())
    }

    fn position(&self) -> usize {
        self.fields().map(|(_, width)| width).sum()
    }

    fn line(&mut self, note: &str, numbers: Vec<Vec<Field>>) {
        self.lines.push(("  ".repeat(self.depth) + note, numbers));
    }

    fn pad(&mut self) {
        let width = self.position().wrapping_neg() % 32;
        if width > 0 {
            self.line("padding", vec![vec![(0, width)]]);
        }
    }

    pub fn record(&mut self, code: u64, operands: &[u64], note: &str) {
        let numbers = [&[code, operands.len() as u64], operands].concat();
        let numbers = numbers.into_iter().map(|number| vbr(number, 6));
        self.line(&format!("{code}: {note}"), [vec![(3, 2)]].into_iter().chain(numbers).collect());
    }

    pub fn block(&mut self, id: u64, name: &str, contents: impl FnOnce(&mut Self)) {
        let note = format!("enter block {id}, {name}; ids of 2 bits");
        self.line(&note, vec![vec![(1, 2)], vbr(id, 8), vbr(2, 4)]);
        self.pad();
        self.line("", vec![vec![(0, 32)]]);
        let (length_line, start) = (self.lines.len() - 1, self.position());
        self.depth += 1;
        contents(self);
        self.depth -= 1;
        self.line(&format!("end of {name}"), vec![vec![(0, 2)]]);
        self.pad();
        let words = (self.position() - start) / 32;
        self.lines[length_line].0 += &format!("length in words: {words}");
        self.lines[length_line].1[0][0].0 = words as u64;
    }

    pub fn bytes(&self) -> Vec<u8> {
        let bits = self.fields().flat_map(|(value, width)| (0..width).map(move |i| value >> i & 1));
        let bits: Vec<_> = bits.collect();
        bits.chunks(8).map(|byte| byte.iter().rfold(0, |b, &bit| b << 1 | bit as u8)).collect()
    }

    pub fn page(&self) -> String {
        const WIDTH: usize = 58;
        let (mut page, mut position) = (format!(" bit  {:WIDTH$}  meaning\n", "fields"), 0);
        for (note, numbers) in &self.lines {
            let mut rows = vec![(position, String::new())];
            for fields in numbers {
                let chunks = fields.iter().map(|&(value, width)| format!("{value:0width$b}"));
                let number = chunks.collect::<Vec<_>>().join("+") + " ";
                if rows.last().unwrap().1.len() + number.len() > WIDTH {
                    rows.push((position, String::new()));
                }
                rows.last_mut().unwrap().1 += &number;
                position += fields.iter().map(|(_, width)| width).sum::<usize>();
            }
            for (index, (start, row)) in rows.iter().enumerate() {
                let line =
                    format!("{start:4}  {row:WIDTH$}  {}", if index == 0 { note } else { "" });
                writeln!(page, "{}", line.trim_end()).unwrap();
            }
        }
        page
    }
}

//! Places in a listing's text.

use dxilc_core::Location;

#[derive(Clone, Copy)]
pub struct Source<'t>(pub &'t str);

impl<'t> Source<'t> {
    /// Each line, with its end, after its offset.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'t str)> {
        self.0.split_inclusive('\n').scan(0, |next, line| {
            *next += line.len();
            Some((*next - line.len(), line))
        })
    }

    pub fn location(self, offset: usize) -> Location {
        let before = &self.0[..self.0.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|&character| character != '\n').count();
        Location::in_file("", before.matches('\n').count() as u32 + 1, column as u32 + 1)
    }

    /// The first line that starts so, if any does.
    pub fn line_with(self, start: &str) -> Option<Location> {
        self.lines().find(|(_, line)| line.starts_with(start)).map(|(at, _)| self.location(at))
    }
}

//! Where code comes from in its source. Items name one another by their positions in the lists.

use super::DataId;

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// The main file comes first.
    pub files: Vec<SourceFile>,
    pub scopes: Vec<Scope>,
    /// A [`Trace`](super::Trace) counts these from 1, since LLVM gives 0 to code that it has merged.
    pub places: Vec<Place>,
    pub variables: Vec<Variable>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    pub name: String,
    pub text: Option<String>,
}

/// A function, or a block within an earlier scope.
#[derive(Clone, Debug)]
pub struct Scope {
    pub name: String,
    pub parent: Option<u32>,
    pub file: u32,
    pub line: u32,
}

/// The line and the column are 0 where they are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: u32,
    pub line: u32,
    pub column: u32,
    pub scope: u32,
    /// The earlier place of the call that led here. Each call has one of its own.
    pub inlined_at: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: DataId,
    pub scope: u32,
    pub file: u32,
    pub line: u32,
    /// Its position among the parameters, from 1; or 0.
    pub parameter: u32,
}

/// One scalar of a variable, in one call of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub variable: u32,
    pub inlined_at: Option<u32>,
    pub scalar: u32,
}

impl SourceMap {
    /// The place that a trace gives this number.
    pub fn numbered(&self, number: u32) -> Option<&Place> {
        self.places.get(number.checked_sub(1)? as usize)
    }
}

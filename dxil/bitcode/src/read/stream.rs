//! The bitstream's reading side: turns bits into blocks and records, whatever their abbreviations.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Fault, ensure};
use crate::codes::{CHAR6, Encoding, MAGIC, block, entry, info};

type Abbreviation = Rc<[Encoding]>;

pub enum Entry {
    /// A block with this id starts. The caller enters or skips it.
    Block(u32),
    /// A record with this code.
    Record(u32),
    /// The current block has ended.
    End,
}

#[derive(Default)]
struct Scope {
    id_width: u32,
    end: u64,
    abbreviations: Vec<Abbreviation>,
}

pub struct Stream<'b> {
    bytes: &'b [u8],
    position: u64,
    /// Where the latest entry starts.
    pub entry_position: u64,
    scope: Scope,
    outer: Vec<Scope>,
    /// The abbreviations that every block with a given id starts with.
    shared: FxHashMap<u32, Vec<Abbreviation>>,
    /// How many more items may be made. Literals cost no bits, so without this limit a short file
    /// could ask for any amount of work and memory.
    budget: u64,
    is_strict: bool,
}

impl<'b> Stream<'b> {
    pub fn new(bytes: &'b [u8], is_strict: bool) -> Self {
        let end = bytes.len() as u64 * 8;
        Self {
            bytes,
            position: 0,
            entry_position: 0,
            scope: Scope { id_width: 2, end, abbreviations: Vec::new() },
            outer: Vec::new(),
            shared: FxHashMap::default(),
            budget: end + 4096,
            is_strict,
        }
    }

    pub fn expect_magic(&mut self) -> Result<(), Fault> {
        ensure(self.bytes.starts_with(&MAGIC), "it does not start with BC C0 DE")?;
        self.position = 32;
        Ok(())
    }

    pub fn bit_count(&self) -> u64 {
        self.bytes.len() as u64 * 8
    }

    pub fn is_at_end(&self) -> bool {
        self.position == self.bit_count()
    }

    /// For a fault that does not keep the module from being read.
    pub fn strictly(&self, condition: bool, otherwise: &'static str) -> Result<(), Fault> {
        ensure(condition || !self.is_strict, otherwise)
    }

    pub fn charge(&mut self, items: u64) -> Result<(), Fault> {
        let left = self.budget.checked_sub(items);
        self.budget = left.ok_or("it describes far more than its size allows")?;
        Ok(())
    }

    fn fixed(&mut self, width: u32) -> Result<u64, Fault> {
        let end = self.position + u64::from(width);
        ensure(end <= self.scope.end, "it ends in the middle of an entry")?;
        let bytes = &self.bytes[(self.position / 8) as usize..end.div_ceil(8) as usize];
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
        let value = bits >> (self.position % 8) & ((1 << width) - 1);
        self.position = end;
        Ok(value as u64)
    }

    fn vbr(&mut self, width: u32) -> Result<u64, Fault> {
        let more = 1 << (width - 1);
        let mut value = 0;
        for shift in (0..64).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err("a number has more than 64 bits".into())
    }

    fn align(&mut self) -> Result<(), Fault> {
        self.fixed((self.position.wrapping_neg() % 32) as u32).map(drop)
    }

    /// Reads the next entry. A record's operands replace those in `operands`.
    pub fn next(&mut self, operands: &mut Vec<u64>) -> Result<Entry, Fault> {
        loop {
            match self.next_or_definition(operands)? {
                Ok(Entry::Block(block::INFO)) => {
                    self.strictly(self.outer.len() <= 1, "a block is out of place")?;
                    self.read_info(operands)?;
                }
                Ok(entry) => return Ok(entry),
                Err(abbreviation) => self.scope.abbreviations.push(abbreviation),
            }
        }
    }

    /// The code of the next record of a block that has no blocks of interest inside.
    pub fn next_record(&mut self, operands: &mut Vec<u64>) -> Result<Option<u32>, Fault> {
        loop {
            match self.next(operands)? {
                Entry::Block(_) => self.skip_unknown_block()?,
                Entry::Record(code) => return Ok(Some(code)),
                Entry::End => return Ok(None),
            }
        }
    }

    fn next_or_definition(
        &mut self,
        operands: &mut Vec<u64>,
    ) -> Result<Result<Entry, Abbreviation>, Fault> {
        self.entry_position = self.position;
        operands.clear();
        let code = match self.fixed(self.scope.id_width)? {
            entry::END_BLOCK => {
                self.align()?;
                ensure(self.position == self.scope.end, "a block's length is wrong")?;
                self.scope = self.outer.pop().ok_or("there is no module")?;
                return Ok(Ok(Entry::End));
            }
            entry::ENTER_BLOCK => return Ok(Ok(Entry::Block(super::narrow(self.vbr(8)?)?))),
            entry::DEFINE_ABBREVIATION => return Ok(Err(self.read_definition()?)),
            entry::RECORD => {
                let code = self.vbr(6)?;
                self.read_array(Encoding::Vbr(6), operands)?;
                code
            }
            id => {
                let found = self.scope.abbreviations.get((id - entry::FIRST_ABBREVIATION) as usize);
                let abbreviation = found.ok_or("a record's abbreviation is not defined")?.clone();
                self.read_abbreviated(&abbreviation, operands)?
            }
        };
        Ok(Ok(Entry::Record(super::narrow(code)?)))
    }

    /// Reads what follows a block's id, and gives its id width and its end.
    fn block_header(&mut self) -> Result<(u64, u64), Fault> {
        let id_width = self.vbr(4)?;
        self.align()?;
        let end = self.fixed(32)? * 32 + self.position;
        ensure(end <= self.scope.end, "a block is longer than what holds it")?;
        Ok((id_width, end))
    }

    pub fn enter_block(&mut self, id: u32) -> Result<(), Fault> {
        let (id_width, end) = self.block_header()?;
        ensure((2..=32).contains(&id_width), "a block's id width is out of range")?;
        let abbreviations = self.shared.get(&id).cloned().unwrap_or_default();
        self.charge(abbreviations.len() as u64)?;
        let scope = Scope { id_width: id_width as u32, end, abbreviations };
        self.outer.push(std::mem::replace(&mut self.scope, scope));
        Ok(())
    }

    /// Of the blocks that say nothing about a module or function, DXIL has only the order of uses.
    pub fn skip_block(&mut self, id: u32) -> Result<(), Fault> {
        if !self.is_strict || id != block::USE_LISTS {
            return self.skip_unknown_block();
        }
        self.enter_block(id)?;
        let mut operands = Vec::new();
        while self.next_record(&mut operands)?.is_some() {
            ensure(operands.len() >= 3, super::SHORT_RECORD)?;
        }
        Ok(())
    }

    fn skip_unknown_block(&mut self) -> Result<(), Fault> {
        self.strictly(false, "a block is unknown or out of place")?;
        self.position = self.block_header()?.1;
        Ok(())
    }

    fn read_info(&mut self, operands: &mut Vec<u64>) -> Result<(), Fault> {
        self.enter_block(block::INFO)?;
        let mut target = None;
        loop {
            match self.next_or_definition(operands)? {
                Ok(Entry::End) => return Ok(()),
                Ok(Entry::Block(_)) => self.skip_unknown_block()?,
                Ok(Entry::Record(info::SET_BLOCK)) => {
                    target = operands.first().map(|&id| super::narrow(id)).transpose()?;
                }
                Ok(Entry::Record(_)) => {}
                Err(abbreviation) => {
                    let target = target.ok_or("a shared abbreviation is for no block")?;
                    self.shared.entry(target).or_default().push(abbreviation);
                }
            }
        }
    }

    fn read_definition(&mut self) -> Result<Abbreviation, Fault> {
        let mut encodings = Vec::new();
        for _ in 0..self.vbr(5)? {
            let encoding = if self.fixed(1)? == 1 {
                Encoding::Literal(self.vbr(8)?)
            } else {
                match self.fixed(3)? {
                    kind @ (1 | 2) => match (kind, self.vbr(5)?) {
                        (_, 0) => Encoding::Literal(0),
                        (1, width @ ..=64) => Encoding::Fixed(width as u32),
                        (2, width @ 2..=32) => Encoding::Vbr(width as u32),
                        _ => return Err("an abbreviation's field has an impossible width".into()),
                    },
                    3 => Encoding::Array,
                    4 => Encoding::Char6,
                    5 => Encoding::Blob,
                    _ => return Err("an abbreviation has an unknown encoding".into()),
                }
            };
            encodings.push(encoding);
        }
        self.strictly(!encodings.is_empty(), "an abbreviation is empty")?;
        Ok(encodings.into())
    }

    fn scalar(&mut self, encoding: Encoding) -> Result<u64, Fault> {
        self.charge(1)?;
        match encoding {
            Encoding::Literal(value) => Ok(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Vbr(width) => self.vbr(width),
            Encoding::Char6 => Ok(CHAR6[self.fixed(6)? as usize].into()),
            Encoding::Array | Encoding::Blob => Err("an abbreviation misplaces an array".into()),
        }
    }

    fn read_array(&mut self, element: Encoding, operands: &mut Vec<u64>) -> Result<(), Fault> {
        for _ in 0..self.vbr(6)? {
            operands.push(self.scalar(element)?);
        }
        Ok(())
    }

    /// Gives the record's code.
    fn read_abbreviated(
        &mut self,
        abbreviation: &[Encoding],
        operands: &mut Vec<u64>,
    ) -> Result<u64, Fault> {
        let (&first, mut rest) = abbreviation.split_first().ok_or("an abbreviation is empty")?;
        let code = self.scalar(first)?;
        loop {
            match *rest {
                [] => break,
                [Encoding::Array, element] => {
                    self.strictly(
                        !matches!(element, Encoding::Literal(_)),
                        "an array is of literals",
                    )?;
                    break self.read_array(element, operands)?;
                }
                [Encoding::Blob] => {
                    let length = self.vbr(6)?;
                    self.align()?;
                    for _ in 0..length {
                        operands.push(self.scalar(Encoding::Fixed(8))?);
                    }
                    break self.align()?;
                }
                [encoding, ..] => operands.push(self.scalar(encoding)?),
            }
            rest = &rest[1..];
        }
        Ok(code)
    }
}

//! Matrix products, determinants and inverses. A matrix's scalars lie column by column.

use crate::read::{Instruction, Kind};
use crate::state::{Code, Lanes, Lowerer, Result, wrong_types};
use dxilc_llvm_glue::Value;
use rspirv::spirv::Op;

pub struct Matrix<'c> {
    scalars: Lanes<'c>,
    rows: usize,
}

impl<'c> Matrix<'c> {
    fn columns(&self) -> usize {
        self.scalars.len() / self.rows
    }

    fn at(&self, row: usize, column: usize) -> Value<'c> {
        self.scalars[column * self.rows + row]
    }

    /// The determinant of the rows and columns whose bits are set. Shared minors are emitted once.
    fn minor(&self, code: &Code<'_, 'c>, rows: u32, columns: u32) -> Value<'c> {
        let column = columns.trailing_zeros() as usize;
        let term = |row: usize| match columns.count_ones() {
            1 => self.at(row, column),
            _ => code.fmul(
                self.at(row, column),
                self.minor(code, rows & !(1 << row), columns & !(1 << column)),
            ),
        };
        let mut terms = (0..self.rows).filter(|row| rows >> row & 1 != 0).map(term);
        let first = terms.next().expect("a minor has a row");
        terms.enumerate().fold(first, |sum, (index, term)| {
            if index % 2 == 0 { code.fsub(sum, term) } else { code.fadd(sum, term) }
        })
    }

    pub fn determinant(&self, code: &Code<'_, 'c>) -> Value<'c> {
        self.minor(code, (1 << self.rows) - 1, (1 << self.rows) - 1)
    }

    pub fn inverse(&self, code: &Code<'_, 'c>) -> Lanes<'c> {
        let all = (1 << self.rows) - 1;
        let scale = code.reciprocal(self.determinant(code));
        let scales = [scale, code.fneg(scale)];
        let cofactor = |row: usize, column: usize| {
            code.fmul(
                self.minor(code, all & !(1 << row), all & !(1 << column)),
                scales[(row + column) % 2],
            )
        };
        (0..self.scalars.len())
            .map(|index| cofactor(index / self.rows, index % self.rows))
            .collect()
    }
}

impl<'c> Lowerer<'_, 'c> {
    /// A vector counts as one column.
    fn matrix_operand(&mut self, inst: Instruction<'_>, index: usize) -> Result<Matrix<'c>> {
        let scalars = self.numbers(inst, index)?;
        let columns = match self.types[self.def(inst.word(index)?).ty].kind {
            Kind::Matrix { count, .. } => count as usize,
            _ => 1,
        };
        Ok(Matrix { rows: scalars.len() / columns, scalars })
    }

    pub(crate) fn square_matrix(
        &mut self,
        inst: Instruction<'_>,
        index: usize,
    ) -> Result<Matrix<'c>> {
        Some(self.matrix_operand(inst, index)?)
            .filter(|matrix| matrix.rows > 1 && matrix.rows == matrix.columns())
            .ok_or_else(wrong_types)
    }

    pub(crate) fn matrix(&mut self, inst: Instruction<'_>) -> Result<()> {
        let mut left = self.matrix_operand(inst, 3)?;
        if inst.op == Op::Transpose {
            let lanes: Lanes<'c> = (0..left.scalars.len())
                .map(|index| left.at(index / left.columns(), index % left.columns()))
                .collect();
            return self.define(inst, &lanes);
        }
        let mut right = self.matrix_operand(inst, 4)?;
        match inst.op {
            Op::VectorTimesMatrix => left.rows = 1,
            Op::OuterProduct => right.rows = 1,
            _ => {}
        }
        if left.columns() != right.rows || left.rows * right.columns() > 16 {
            return Err(wrong_types());
        }
        let element = |index: usize| {
            let (row, column) = (index % left.rows, index / left.rows);
            self.code.sum_of_products(
                (0..right.rows).map(|inner| (left.at(row, inner), right.at(inner, column))),
            )
        };
        let lanes: Lanes<'c> = (0..left.rows * right.columns()).map(element).collect();
        self.define(inst, &lanes)
    }
}

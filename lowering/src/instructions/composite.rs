//! Building and taking apart composites, which only moves scalars between lists.

use crate::read::{Instruction, TypeId};
use crate::state::{Lanes, Lowerer, Result, Stop, Val, wrong_types};
use rspirv::spirv::Op;

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn construct(&mut self, inst: Instruction<'_>) -> Result<()> {
        let mut lanes = Lanes::with_capacity(self.scalars_in(self.result_type(inst)?)?);
        for &part in inst.rest(3) {
            lanes.extend_from_slice(&self.lanes(part)?);
        }
        self.define(inst, &lanes)
    }

    pub(crate) fn replicate(&mut self, inst: Instruction<'_>) -> Result<()> {
        let count = self.scalars_in(self.result_type(inst)?)?;
        let lanes: Lanes<'c> =
            self.lanes(inst.word(3)?)?.iter().copied().cycle().take(count).collect();
        self.define(inst, &lanes)
    }

    /// The type of a nested part, and how many scalars come before it.
    fn nested_part(&self, whole: TypeId, indices: &[u32]) -> Result<(TypeId, u32)> {
        indices.iter().try_fold((whole, 0), |(ty, before), &index| {
            let (part, within) = self
                .types
                .part(ty, index)
                .ok_or_else(|| Stop::invalid(format!("the composite has no part {index}")))?;
            Ok((part, before + within))
        })
    }

    pub(crate) fn extract(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (whole, result) = (self.operand(inst.word(3)?)?, self.result_type(inst)?);
        let (Val::Data(start), (part, before)) =
            (whole.val, self.nested_part(whole.ty, inst.rest(4))?)
        else {
            return Err(wrong_types());
        };
        if part != result {
            self.check_lanes(result, self.scalars_at(start + before, part))?;
        }
        self.set(inst.word(2)?, result, Val::Data(start + before))
    }

    pub(crate) fn insert(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (object, mut lanes) = (self.lanes(inst.word(3)?)?, self.lanes(inst.word(4)?)?);
        let (part, before) = self.nested_part(self.def(inst.word(4)?).ty, inst.rest(5))?;
        self.check_lanes(part, &object)?;
        lanes
            .get_mut(before as usize..before as usize + object.len())
            .ok_or_else(wrong_types)?
            .copy_from_slice(&object);
        self.define(inst, &lanes)
    }

    pub(crate) fn shuffle(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (first, second) = (self.numbers(inst, 3)?, self.numbers(inst, 4)?);
        let component = |&index: &u32| match index {
            u32::MAX => Ok(first[0].ty().zero()),
            _ => first.iter().chain(&second).nth(index as usize).copied().ok_or_else(wrong_types),
        };
        let lanes = inst.rest(5).iter().map(component).collect::<Result<Lanes<'c>>>()?;
        self.define(inst, &lanes)
    }

    pub(crate) fn dynamic_component(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, mut lanes) = (self.code, self.numbers(inst, 3)?);
        if inst.op == Op::VectorExtractDynamic {
            let component = code.pick(&lanes, self.index(inst.word(4)?)?);
            return self.define(inst, &[component]);
        }
        let (component, index) = (self.scalar(inst, 4)?, self.index(inst.word(5)?)?);
        for (place, lane) in lanes.iter_mut().enumerate() {
            *lane = code.select(code.equals(index, place as u64), component, *lane);
        }
        self.define(inst, &lanes)
    }

    pub(crate) fn select(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (conditions, yes, no) =
            (self.numbers(inst, 3)?, self.lanes(inst.word(4)?)?, self.lanes(inst.word(5)?)?);
        if yes.len() != no.len() || ![1, yes.len()].contains(&conditions.len()) {
            return Err(wrong_types());
        }
        let choose = |((&yes, &no), &condition)| self.code.select(condition, yes, no);
        let lanes: Lanes<'c> =
            yes.iter().zip(&no).zip(conditions.iter().cycle()).map(choose).collect();
        self.define(inst, &lanes)
    }
}

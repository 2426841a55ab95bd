//! `PointCoord` and `PointSize`, which Direct3D lacks. Its points are one pixel wide, so the coordinate
//! follows from where in its pixel the point's centre lies. When stages are linked, that centre travels as
//! a varying, and so does a size that a later stage may read.

use crate::limits;
use crate::state::{Lowerer, Result};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::{
    Component, Direction, Interpolation, Intrinsic, Meaning, POINT_SIZE_SEMANTIC, Stage, Varying,
    runtime_data,
};

impl<'c> Lowerer<'_, 'c> {
    /// Past the locations that a shader can have. Linking gives it a free register.
    pub(crate) fn point_center(&mut self, direction: Direction) -> Result<u32> {
        let location = Meaning::Location(limits::VARYINGS as u32 + 2);
        self.add_varying(Varying {
            semantic: Some(("POINT_CENTER".into(), 0)),
            interpolation: Interpolation::Flat,
            ..Varying::new("PointCoord", direction, location, Component::F32, 2)
        })
    }

    pub(super) fn point_size_travels(&self, direction: Direction) -> bool {
        match direction {
            Direction::Input => self.options.neighbours.before.is_some(),
            Direction::Output => {
                self.options.neighbours.after.is_some_and(|it| it != Stage::Fragment)
            }
        }
    }

    pub(super) fn point_size(&mut self, declared: Varying) -> Result<u32> {
        self.add_varying(Varying {
            meaning: Meaning::Location(limits::VARYINGS as u32 + 3),
            semantic: Some((POINT_SIZE_SEMANTIC.into(), 0)),
            scalar: Component::F32,
            components: 1,
            ..declared
        })
    }

    pub(super) fn point_coord(&mut self, axis: u32) -> Result<Value<'c>> {
        let (code, axis) = (self.code, axis % 2);
        if !self.options.emulate_point_coord {
            self.warn("PointCoord is taken as (0.5, 0.5): link the stages to have it computed");
            return Ok(code.raw.f32.float(0.5));
        }
        let center = self.point_center(Direction::Input)?;
        let center = self.load_varying(center, axis, code.raw.i32.undef());
        let size = self.runtime_word(runtime_data::VIEWPORT_SIZE + 4 * axis, code.raw.f32);
        // The centre's distance from the viewport's corner, negated. In Direct3D y points up before that.
        let across = code.offset(code.scale(center, if axis == 0 { -0.5 } else { 0.5 }), -0.5);
        Ok(code.unary(Intrinsic::Fract, code.fmul(across, size)))
    }
}

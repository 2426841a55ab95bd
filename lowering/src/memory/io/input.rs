//! Reading inputs.

use crate::state::{Home, IoVariable, Lowerer, Result, Val, Variable, Wire, wrong_types};
use dxilc_llvm_glue::{Type, Value};
use dxilc_shader_ir::{
    Component, Direction, Interpolation, Intrinsic, Meaning, Sampling, Stage, Varying,
};
use rspirv::spirv::{BuiltIn, Decoration, StorageClass};

impl<'c> Lowerer<'_, 'c> {
    pub(crate) fn settle_input(&mut self, variable: &mut Variable<'c>) -> Result<()> {
        variable.home =
            Home::Input(self.lay_out_interface(variable, Direction::Input, u32::MAX)?);
        Ok(())
    }

    /// Declares what counts in a fragment shader though no code that is left reads it.
    pub(crate) fn declare_unread_inputs(&mut self) -> Result<()> {
        let asks_for_samples = |it: &Varying| {
            matches!(it.meaning, Meaning::Location(_)) && it.sampling == Sampling::Sample
        };
        // Vulkan goes by static use, which a branch that is never taken has too.
        if self.io.per_sample && !self.io.varyings.iter().any(asks_for_samples) {
            self.declare_sample_index()?;
        }
        // View instancing pairs inputs with outputs by their order, from the position on. Any stage
        // may be the one that uses it. HLSL declares what it wants, as with DXC.
        if self.options.hlsl && self.interface_builtins().all(|it| it != BuiltIn::ViewIndex) {
            return Ok(());
        }
        let known = self.io.varyings.len();
        self.fragment_position()?;
        for &id in self.entry.interface {
            let Val::Global(number) = self.def(id).val else { continue };
            let mut variable = self.memory.variables[number as usize];
            if variable.class == StorageClass::Input
                && matches!(variable.home, Home::Unsettled)
                && !self.binary.decorations.has(id, Decoration::BuiltIn)
            {
                // What DXIL cannot declare is no reason to refuse a shader that does not read it.
                _ = self.lay_out_interface(&mut variable, Direction::Input, 0);
                self.spend(self.io.varyings.len())?;
            }
        }
        for unread in
            self.io.varyings[known..].iter_mut().filter(|it| it.sampling == Sampling::Sample)
        {
            unread.sampling = Sampling::Centroid;
        }
        Ok(())
    }

    /// The type in which a varying's components travel.
    pub(crate) fn varying_type(&self, varying: u32) -> Type<'c> {
        match self.io.varyings[varying as usize].scalar {
            Component::F32 => self.code.raw.f32,
            Component::Bool => self.code.raw.i1,
            _ => self.code.raw.i32,
        }
    }

    pub(super) fn load_varying(
        &self,
        varying: u32,
        component: u32,
        vertex: Value<'c>,
    ) -> Value<'c> {
        let (code, ty) = (self.code, self.varying_type(varying));
        let place = [
            code.word(varying),
            code.word(component.min(u32::from(self.io.varyings[varying as usize].components) - 1)),
        ];
        if self.stage() != Stage::Fragment || vertex.is_undefined() {
            return code.call_as(Intrinsic::Input, ty, &[place[0], place[1], vertex]);
        }
        let at = |vertex: u64| {
            code.call_as(
                Intrinsic::InputAtVertex,
                ty,
                &[place[0], place[1], code.raw.i8.int(vertex)],
            )
        };
        vertex
            .as_int()
            .map_or_else(|| code.pick(&[0, 1, 2].map(at), vertex), |vertex| at(vertex % 3))
    }

    pub(crate) fn wire_of(&self, variable: IoVariable, scalar: u32) -> Result<Wire> {
        self.io.wires.get((variable.first_wire + scalar) as usize).copied().ok_or_else(wrong_types)
    }

    pub(crate) fn read_input(
        &mut self,
        variable: IoVariable,
        scalar: u32,
        vertex: Value<'c>,
        leaf: Type<'c>,
    ) -> Result<Value<'c>> {
        let (wire, vertex) = (
            self.wire_of(variable, scalar)?,
            if variable.arrayed { vertex } else { self.code.raw.i32.undef() },
        );
        if let (Some(patch), Some(point)) = (&self.io.modes.tessellation, vertex.as_int())
            && point >= patch.input_points.into()
        {
            self.warn("the shader reads past the last point of its patch, and gets zeros: check the POINTS of --tessellation");
        }
        match (wire.builtin, wire.varying) {
            (Some(builtin), _) => {
                self.builtin_input(builtin, wire, vertex).map(|value| self.decode(leaf, |_| value))
            }
            (None, varying) => varying
                .map(|varying| {
                    self.decode(leaf, |word| {
                        self.load_varying(varying, wire.component + word, vertex)
                    })
                })
                .ok_or_else(wrong_types),
        }
    }

    /// Reads a fragment input through one of the intrinsics that choose where it is interpolated.
    pub(crate) fn evaluate_input(
        &mut self,
        variable: IoVariable,
        scalar: u32,
        leaf: Type<'c>,
        intrinsic: Intrinsic,
        place: &[Value<'c>],
    ) -> Result<Value<'c>> {
        let (code, wire) = (self.code, self.wire_of(variable, scalar)?);
        let can_be_evaluated = |&varying: &u32| {
            let varying = &self.io.varyings[varying as usize];
            varying.meaning != Meaning::Position
                && (varying.interpolation == Interpolation::Flat)
                    == (intrinsic == Intrinsic::InputAtVertex)
        };
        let Some(varying) = wire.varying.filter(can_be_evaluated) else {
            return self.read_input(variable, scalar, code.word(0), leaf);
        };
        let read = |word| {
            code.call_as(
                intrinsic,
                self.varying_type(varying),
                &[&[code.word(varying), code.word(wire.component + word)], place].concat(),
            )
        };
        Ok(self.decode(leaf, read))
    }

    /// A scalar of the shader's own type, from the one or two words in which it travelled.
    pub(crate) fn decode(&self, leaf: Type<'c>, word: impl Fn(u32) -> Value<'c>) -> Value<'c> {
        let (code, first) = (self.code, word(0));
        match leaf.bits() {
            _ if first.ty() == leaf => first,
            64 => code.join([first, word(1)].map(|word| code.bits_of(word)), leaf),
            1 => code.is_nonzero(code.bits_of(first)),
            _ if leaf.is_float() => code.resize_float(code.bitcast(first, code.raw.f32), leaf),
            _ => code.resize(code.bits_of(first), leaf, false),
        }
    }

    pub(crate) fn interface_builtins(&self) -> impl Iterator<Item = BuiltIn> {
        self.entry.interface.iter().filter_map(|&id| {
            BuiltIn::from_u32(self.binary.decorations.value(id, Decoration::BuiltIn)?)
        })
    }
}

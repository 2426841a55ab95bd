//! GLSL.std.450's functions of whole vectors.

use super::FIRST;
use crate::read::Instruction;
use crate::state::{Code, Lanes, Lowerer, Result};
use dxilc_llvm_glue::Value;
use dxilc_shader_ir::Intrinsic;
use rspirv::spirv::GlslStd450Op as Glsl;

impl<'c> Lowerer<'_, 'c> {
    pub(super) fn geometric(&mut self, inst: Instruction<'_>, op: Glsl) -> Result<()> {
        let (code, first) = (self.code, self.numbers(inst, FIRST)?);
        match op {
            Glsl::Length => self.define(inst, &[length(code, &first)]),
            Glsl::Distance => {
                let difference: Lanes<'c> =
                    self.zip(inst, FIRST)?.into_iter().map(|[a, b]| code.fsub(a, b)).collect();
                self.define(inst, &[length(code, &difference)])
            }
            Glsl::Normalize => {
                let scale = code.unary(Intrinsic::Rsqrt, code.dot(&first, &first));
                self.map(inst, FIRST, |[a]| code.fmul(a, scale))
            }
            Glsl::Cross => {
                let (a, b) = (self.vector::<3>(inst, FIRST)?, self.vector::<3>(inst, FIRST + 1)?);
                self.define(
                    inst,
                    &[(1, 2), (2, 0), (0, 1)]
                        .map(|(i, j)| code.fsub(code.fmul(a[i], b[j]), code.fmul(a[j], b[i]))),
                )
            }
            Glsl::FaceForward => {
                let (incident, reference) =
                    (self.numbers(inst, FIRST + 1)?, self.numbers(inst, FIRST + 2)?);
                let faces = code.is_below(code.dot(&reference, &incident), 0.0);
                self.map(inst, FIRST, |[normal]| code.select(faces, normal, code.fneg(normal)))
            }
            Glsl::Reflect => {
                // Lighting reflects `-L`. With the sign outside, `dot(N, L)` is the one that it has.
                let positive: Option<Lanes<'c>> =
                    first.iter().map(|&it| code.negated(it)).collect();
                let (incident, normal) =
                    (positive.as_ref().unwrap_or(&first), self.numbers(inst, FIRST + 1)?);
                let scale = code.scale(code.dot(incident, &normal), -2.0);
                let lanes = incident.iter().zip(normal).map(|(&a, b)| code.mad(b, scale, a));
                let signed = lanes.map(|it| if positive.is_some() { code.fneg(it) } else { it });
                self.define(inst, &signed.collect::<Lanes<'c>>())
            }
            _ => {
                let cosine = code.dot(&first, &self.numbers(inst, FIRST + 1)?);
                let eta = code.resize_float(self.scalar(inst, FIRST + 2)?, cosine.ty());
                let k = code.one_minus(
                    code.fmul(code.fmul(eta, eta), code.one_minus(code.fmul(cosine, cosine))),
                );
                let (is_trapped, scale) =
                    (code.is_below(k, 0.0), code.mad(eta, cosine, code.unary(Intrinsic::Sqrt, k)));
                self.map(inst, FIRST, |[incident, normal]| {
                    code.select(
                        is_trapped,
                        code.float_like(k, 0.0),
                        code.fsub(code.fmul(eta, incident), code.fmul(scale, normal)),
                    )
                })
            }
        }
    }
}

fn length<'c>(code: &Code<'_, 'c>, lanes: &[Value<'c>]) -> Value<'c> {
    match *lanes {
        [only] => code.unary(Intrinsic::FAbs, only),
        _ => code.unary(Intrinsic::Sqrt, code.dot(lanes, lanes)),
    }
}

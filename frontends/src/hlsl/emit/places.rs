//! Where the value of an expression is, and how it is read and written there.

use super::builder::{Id, Parts};
use super::types::class_of;
use super::{Emitter, Lanes};
use crate::hlsl::tree::{
    Accessor, Basic, Form, Kind, MAX_LANES, Modifiers, Node, Packing, Shape, Step, Type, Width,
};
use spirv::{Op, StorageClass};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub id: Id,
    pub class: StorageClass,
    pub pointee: Id,
}

#[derive(Clone)]
pub enum Place {
    Value(Lanes),
    Pointer(Pointer),
    /// A resource or an array of them, and the counters if there are any.
    Descriptors(Vec<Pointer>),
    Accessor(Rc<Accessor>),
    /// Some lanes of a whole of this type.
    Picked(Rc<(Place, Type)>, Vec<u32>),
}

impl Emitter<'_> {
    pub(super) fn place(&mut self, expr: &Node) -> Place {
        let Some(&(_, token)) = self.program.calls.get(&std::ptr::from_ref(expr)) else {
            return self.find_place(expr);
        };
        let line = self.line_of(token);
        let (outer, place) = (self.go_to_line(line), self.find_place(expr));
        self.go_to_line(outer);
        place
    }

    fn find_place(&mut self, expr: &Node) -> Place {
        match &expr.kind {
            _ if self.is_spent() => Place::Value(vec![0; expr.ty.lanes().min(MAX_LANES) as usize]),
            Kind::Variable(variable) => self.variable(variable),
            Kind::Member(whole, index) => match self.place(whole) {
                Place::Pointer(pointer) => Place::Pointer(self.constant_step(pointer, *index)),
                place => {
                    let fields = if let Type::Record(it) = &whole.ty { it.fields() } else { &[] };
                    let first =
                        fields[..*index as usize].iter().map(|it| it.ty.lanes() as u32).sum();
                    picked(place, &whole.ty, (first..first + expr.ty.lanes() as u32).collect())
                }
            },
            Kind::Element(whole, index) => self.element(whole, index),
            Kind::Pick(whole, lanes) => picked(self.place(whole), &whole.ty, lanes.clone()),
            Kind::Contents(buffer) | Kind::Counter(buffer) => {
                let block = self.block(buffer, usize::from(matches!(expr.kind, Kind::Counter(_))));
                let is_block = matches!(&expr.ty, Type::Record(record) if record.is_cbuffer);
                Place::Pointer(if is_block { block } else { self.constant_step(block, 0) })
            }
            Kind::Raw(buffer, index, unit) => {
                Place::Pointer(self.raw(buffer, index, *unit, &expr.ty))
            }
            Kind::Accessor(accessor) => Place::Accessor(accessor.clone()),
            Kind::Steps(steps, result) => {
                for step in steps {
                    let (variable, place) = match step {
                        Step::Run(expr) => {
                            self.place(expr);
                            continue;
                        }
                        Step::Value(variable, value) => (variable, Place::Value(self.value(value))),
                        Step::Place(variable, place) => (variable, self.place(place)),
                    };
                    self.locals.insert(Rc::as_ptr(variable), place);
                }
                self.place(result)
            }
            _ => Place::Value(self.compute(expr)),
        }
    }

    pub(super) fn value(&mut self, expr: &Node) -> Lanes {
        let place = self.place(expr);
        self.load(&place, &expr.ty)
    }

    /// The block of a buffer, or with `lane` 1 that of its counter.
    pub(super) fn block(&mut self, buffer: &Node, lane: usize) -> Pointer {
        let object = buffer.ty.object().expect("only buffers have blocks");
        let (id, pointee) = (self.value(buffer)[lane], self.descriptor_types(object)[lane]);
        Pointer { id, class: class_of(object), pointee }
    }

    /// A pointer without a type can lead to any value, whatever the buffer's own elements are.
    fn raw(&mut self, buffer: &Node, index: &Node, unit: u32, ty: &Type) -> Pointer {
        let (block, index) = (self.block(buffer, 0), self.value(index)[0]);
        let width = if unit == 2 { Width::Short } else { Width::Word };
        let units = Type::Array(Rc::new(Basic { width, ..Basic::UINT }.into()), None);
        let view = self.block_type(&units, Packing::Natural, Modifiers::empty());
        let pointer = self.out.ty(Op::TypeUntypedPointerKHR, &[block.class as u32]);
        let operands = [view, block.id, self.out.word(0), index];
        let id = self.out.emit(Op::UntypedAccessChainKHR, pointer, &operands);
        Pointer {
            id,
            pointee: self.stored_type(ty, Some(Packing::Natural), Modifiers::empty()),
            ..block
        }
    }

    fn element(&mut self, whole: &Node, index: &Node) -> Place {
        let place = match self.place(whole) {
            place @ (Place::Pointer(_) | Place::Descriptors(_)) => place,
            place => Place::Pointer(self.pointer(&place, &whole.ty)),
        };
        let index = self.value(index)[0];
        match place {
            // What has one element is stored as that element.
            _ if matches!(whole.ty, Type::Numeric(_, Shape::Vector(1) | Shape::Matrix(1, _))) => {
                place
            }
            Place::Pointer(pointer) => Place::Pointer(self.step(pointer, index, 0)),
            Place::Descriptors(all) => {
                Place::Descriptors(all.into_iter().map(|it| self.step(it, index, 0)).collect())
            }
            _ => unreachable!("it has a pointer by now"),
        }
    }

    fn step(&mut self, whole: Pointer, index: Id, member: u32) -> Pointer {
        let pointee = match self.out.parts(whole.pointee) {
            Some(&Parts::Repeated(element, _)) => element,
            Some(Parts::Members(members)) => members[member as usize],
            None => return whole,
        };
        let ty = self.pointer_type(whole.class, pointee);
        Pointer { id: self.out.emit(Op::AccessChain, ty, &[whole.id, index]), pointee, ..whole }
    }

    fn constant_step(&mut self, whole: Pointer, index: u32) -> Pointer {
        let id = self.out.word(index);
        self.step(whole, id, index)
    }

    /// To a lane of a number, or of an array of scalars.
    fn lane_pointer(&mut self, whole: Pointer, ty: &Type, lane: u32) -> Pointer {
        match *ty {
            Type::Numeric(_, Shape::Matrix(2.., columns @ 2..)) => {
                let row = self.constant_step(whole, lane / columns);
                self.constant_step(row, lane % columns)
            }
            _ => self.constant_step(whole, lane),
        }
    }

    /// The place's own pointer, or else one to a copy.
    pub(super) fn pointer(&mut self, place: &Place, ty: &Type) -> Pointer {
        match place {
            Place::Pointer(pointer) => *pointer,
            Place::Picked(whole, lanes)
                if let ((Place::Pointer(pointer), of), &[lane]) = (&**whole, &lanes[..])
                    && has_plain_lanes(of) =>
            {
                self.lane_pointer(*pointer, of, lane)
            }
            _ => {
                let (lanes, copy) = (self.load(place, ty), self.local(ty));
                self.store(&Place::Pointer(copy), ty, &lanes);
                copy
            }
        }
    }

    /// As [`Self::pointer`], but it may also lead to a texel.
    pub(super) fn atomic_pointer(&mut self, place: &Place, ty: &Type) -> Id {
        let whole = if let Place::Picked(whole, _) = place { &whole.0 } else { place };
        let Place::Accessor(accessor) = whole else { return self.pointer(place, ty).id };
        let Some([image, at]) = accessor.texel.as_ref().filter(|_| accessor.read.ty.lanes() == 1)
        else {
            return self.pointer(place, ty).id;
        };
        let (place, at) = (self.place(image), self.whole_value(at));
        let operands = [self.pointer(&place, &image.ty).id, at, self.out.word(0)];
        let texel = self.value_type(ty);
        let pointer = self.pointer_type(StorageClass::Image, texel);
        self.out.emit(Op::ImageTexelPointer, pointer, &operands)
    }

    pub(super) fn load(&mut self, place: &Place, ty: &Type) -> Lanes {
        self.is_too_large |= ty.lanes() > MAX_LANES;
        match place {
            Place::Value(lanes) => lanes.clone(),
            _ if self.is_spent() => vec![0; ty.lanes().min(MAX_LANES) as usize],
            Place::Pointer(pointer) => {
                let whole = self.out.emit(Op::Load, pointer.pointee, &[pointer.id]);
                let lanes = self.take_apart(whole, pointer.pointee);
                self.convert_booleans(lanes, ty, pointer.class, [Basic::UINT, Basic::BOOL])
            }
            Place::Descriptors(all) => match ty {
                Type::Array(element, length) => (0..length.unwrap_or(0))
                    .flat_map(|index| {
                        let one = all.iter().map(|&it| self.constant_step(it, index)).collect();
                        self.load(&Place::Descriptors(one), element)
                    })
                    .collect(),
                Type::Object(object) if matches!(object.form, Form::Image(_) | Form::Sampler) => {
                    vec![self.out.emit(Op::Load, all[0].pointee, &[all[0].id])]
                }
                Type::Object(object) if object.has_counter() && all.len() == 1 => {
                    let counter = self.descriptor_types(object)[1];
                    let pointer = self.pointer_type(all[0].class, counter);
                    vec![all[0].id, self.out.constant_of(Op::ConstantNull, pointer, &[])]
                }
                _ => all.iter().map(|pointer| pointer.id).collect(),
            },
            Place::Accessor(accessor) => self.value(&accessor.read),
            Place::Picked(whole, lanes) => match (&**whole, &lanes[..]) {
                ((Place::Pointer(pointer), of), [first, ..])
                    if has_plain_lanes(of) && lanes.iter().all(|lane| lane == first) =>
                {
                    let one = Place::Pointer(self.lane_pointer(*pointer, of, *first));
                    self.load(&one, &leaf_of(of)).repeat(lanes.len())
                }
                ((place, of), _) => {
                    let all = self.load(place, of);
                    lanes.iter().map(|&lane| all.get(lane as usize).copied().unwrap_or(0)).collect()
                }
            },
        }
    }

    pub(super) fn store(&mut self, place: &Place, ty: &Type, lanes: &[Id]) {
        match place {
            _ if self.is_spent() => {}
            Place::Pointer(pointer) => {
                let lanes = self.convert_booleans(
                    lanes.to_vec(),
                    ty,
                    pointer.class,
                    [Basic::BOOL, Basic::UINT],
                );
                let whole = self.put_together(&lanes, pointer.pointee);
                self.out.push(Op::Store, &[pointer.id, whole]);
            }
            Place::Accessor(accessor) => {
                self.locals.insert(Rc::as_ptr(&accessor.written), Place::Value(lanes.to_vec()));
                self.place(&accessor.write);
            }
            Place::Picked(whole, picked) => match &**whole {
                // Another thread may be writing the other lanes.
                (Place::Pointer(pointer), of) if has_plain_lanes(of) => {
                    for (&lane, &value) in picked.iter().zip(lanes) {
                        let one = Place::Pointer(self.lane_pointer(*pointer, of, lane));
                        self.store(&one, &leaf_of(of), &[value]);
                    }
                }
                (place, of) => {
                    let is_all = picked.len() as u64 == of.lanes();
                    let mut all = if is_all { lanes.to_vec() } else { self.load(place, of) };
                    picked.iter().zip(lanes).for_each(|(&lane, &value)| all[lane as usize] = value);
                    self.store(place, of, &all);
                }
            },
            Place::Value(_) | Place::Descriptors(_) => unreachable!("it is not writable"),
        }
    }

    /// A `bool` in a buffer is a `uint`.
    fn convert_booleans(
        &mut self,
        lanes: Lanes,
        ty: &Type,
        class: StorageClass,
        [from, to]: [Basic; 2],
    ) -> Lanes {
        if !matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer) {
            return lanes;
        }
        let convert = |(lane, leaf): (Id, Type)| match leaf.basic() {
            Some(Basic::BOOL) => self.convert(lane, from, to),
            _ => lane,
        };
        lanes.into_iter().zip(ty.leaves()).map(convert).collect()
    }

    pub(super) fn take_apart(&mut self, whole: Id, ty: Id) -> Lanes {
        let Some(parts) = self.out.part_types(ty).filter(|_| !self.is_spent()) else {
            return vec![whole];
        };
        let part = |(ty, index)| {
            let part = self.out.emit(Op::CompositeExtract, ty, &[whole, index]);
            self.take_apart(part, ty)
        };
        parts.into_iter().zip(0..).flat_map(part).collect()
    }

    pub(super) fn put_together(&mut self, lanes: &[Id], ty: Id) -> Id {
        self.take_from(&mut lanes.iter().copied(), ty)
    }

    fn take_from(&mut self, lanes: &mut dyn Iterator<Item = Id>, ty: Id) -> Id {
        self.work += 1;
        let Some(types) = self.out.part_types(ty).filter(|_| !self.is_spent()) else {
            return lanes.next().unwrap_or(0);
        };
        let parts: Vec<Id> = types.into_iter().map(|ty| self.take_from(lanes, ty)).collect();
        match parts.iter().all(|&part| self.out.is_constant(part)) {
            true => self.out.constant_of(Op::ConstantComposite, ty, &parts),
            false => self.out.emit(Op::CompositeConstruct, ty, &parts),
        }
    }
}

/// Whether an index leads to each of its lanes.
fn has_plain_lanes(ty: &Type) -> bool {
    match ty {
        Type::Array(element, _) => matches!(**element, Type::Numeric(_, Shape::Scalar)),
        _ => ty.numeric().is_some(),
    }
}

fn leaf_of(ty: &Type) -> Type {
    ty.without_arrays().basic().map_or(Type::Void, Type::from)
}

fn picked(whole: Place, ty: &Type, lanes: Vec<u32>) -> Place {
    let choose =
        |all: &[u32]| lanes.iter().map(|&it| all.get(it as usize).copied().unwrap_or(0)).collect();
    match whole {
        Place::Value(all) => Place::Value(choose(&all)),
        Place::Picked(whole, outer) => Place::Picked(whole, choose(&outer)),
        _ => Place::Picked(Rc::new((whole, ty.clone())), lanes),
    }
}

//! The function that the host calls. It initializes the static variables, reads the inputs into
//! arguments, calls the source's entry point, and writes its results to the outputs.

mod declared;
mod modes;
mod varyings;

use super::stated::Side;
use super::tree::{
    Basic, Entry, Expr, Field, Form, Kind, Modifiers, Node, Number, Program, Signature, Statement,
    Storage, Type, Variable,
};
use super::typing::access::element;
use super::typing::convert::zero;
use super::typing::operators::binary;
use super::typing::{self, Typed, calls, instruction, intrinsics, store, temporary, word};
use crate::Stage;
use dxilc_container::stated::Stated;
use modes::Modes;
use spirv::{
    BuiltIn, Decoration, ExecutionMode, MemorySemantics, Op, SelectionControl, StorageClass,
};
use std::collections::HashSet;
use std::rc::Rc;
use varyings::{Group, Leaf, Placed, Port, connect, leaves};

/// A parameter or a result, with the variable that has its value.
type Slot<'s> = (&'s Field, Expr);

/// A geometry shader's stream.
struct Stream {
    ty: Type,
    /// Its outputs, from `vertex`.
    writes: Vec<Statement>,
    vertex: Expr,
}

struct Wrapper<'p> {
    program: &'p Program,
    stated: &'p mut Stated,
    stage: Stage,
    modes: Modes,
    interface: Vec<Rc<Variable>>,
    streams: Vec<Stream>,
    /// The classes whose points have been declared.
    arrayed: HashSet<StorageClass>,
    /// The next of the inputs, and of the outputs.
    locations: [u32; 2],
}

fn find(program: &Program, name: &str) -> Typed<usize> {
    let functions = program.functions.iter().enumerate();
    let mut fitting = functions
        .filter(|(_, it)| it.is_free && it.body.is_some() && it.signature.result.name == name);
    match (fitting.next(), fitting.next()) {
        (Some((index, _)), None) => Ok(index),
        (None, _) => Err(format!("there is no function `{name}`")),
        _ => Err(format!("there is more than one function `{name}`")),
    }
}

/// `stated` names the entry point, and gets what SPIR-V cannot say of it.
pub fn wrap(program: &Program, stage: Stage, stated: &mut Stated) -> Placed<Entry> {
    let name = stated.entry.clone();
    let function = find(program, &name)
        .map_err(|problem| (usize::MAX, problem + "; name the entry point with -E"))?;
    let signature = program.functions[function].signature.clone();
    let modes = modes::of_attributes(&signature, stage)?;
    stated.max_tess_factor =
        modes::max_tess_factor(&signature).filter(|_| stage == Stage::Hull).transpose()?;
    let mut wrapper = Wrapper {
        program,
        stated,
        stage,
        modes,
        interface: vec![],
        streams: vec![],
        arrayed: HashSet::new(),
        locations: [0; 2],
    };
    let mut body = wrapper.initializers();
    if stage == Stage::Hull {
        body.append(&mut wrapper.hull(function, &signature)?);
    } else {
        body.append(&mut wrapper.call(
            function,
            &signature,
            &Group::of(StorageClass::Output, None),
            None,
        )?);
    }
    let stream_bodies =
        wrapper.stream_bodies().map_err(|message| (signature.result.at, message))?;
    Ok(Entry { name, body, stream_bodies, modes: wrapper.modes, interface: wrapper.interface })
}

impl Group {
    fn of(class: StorageClass, points: Option<u32>) -> Self {
        Self { class, points, decorations: vec![] }
    }

    fn with(mut self, decoration: Decoration, operands: &[u32]) -> Self {
        self.decorations.push((decoration, operands.to_vec()));
        self
    }
}

fn only_if(condition: Expr, yes: Vec<Statement>) -> Statement {
    Statement::If { condition, yes, no: vec![], control: SelectionControl::NONE }
}

/// The leaves of all slots, or with `point` those of one element of each.
fn leaves_of(slots: &[Slot<'_>], point: Option<u32>) -> Placed<Vec<Leaf>> {
    let of_slot = |(field, value): &Slot<'_>| {
        let value = point.map_or(Ok(value.clone()), |point| element(value, &word(point)));
        leaves(&value.map_err(|message| (field.at, message))?, field, &field.name)
    };
    Ok(slots.iter().map(of_slot).collect::<Placed<Vec<_>>>()?.concat())
}

impl Wrapper<'_> {
    fn initializers(&self) -> Vec<Statement> {
        let all = self.program.initializers.iter();
        all.flat_map(|(at, it)| [Statement::Line(*at), Statement::Run(it.clone())]).collect()
    }

    fn ports(&mut self, leaves: &[Leaf], group: &Group) -> Placed<Vec<Port>> {
        let location = &mut self.locations[usize::from(group.class == StorageClass::Output)];
        let ports = connect(leaves, self.stage, group, location)?;
        // A patch function may read the points again.
        if group.points.is_none() || self.arrayed.insert(group.class) {
            self.declare(leaves, &ports, group);
        }
        self.interface.extend(ports.iter().map(|port| port.variable.clone()));
        Ok(ports)
    }

    fn declare(&mut self, leaves: &[Leaf], ports: &[Port], group: &Group) {
        let is_output = group.class == StorageClass::Output;
        let index = match self.stage {
            Stage::Pixel if is_output => return,
            Stage::Hull | Stage::Geometry if !is_output && group.points.is_none() => return,
            _ if group.decorations.iter().any(|it| it.0 == Decoration::Patch) => 2,
            _ => usize::from(is_output),
        };
        let side = Side {
            stage: self.stage,
            index,
            stream: self.streams.len() as u8 * u8::from(is_output),
        };
        match (&mut self.stated.signatures, declared::elements(leaves, ports, side)) {
            (Some(Ok(signatures)), Ok(mut elements)) => signatures[index].append(&mut elements),
            (Some(signatures), Err(reason)) => *signatures = Err(reason),
            _ => {}
        }
    }

    fn read(&mut self, slots: &[Slot<'_>], group: &Group) -> Placed<Vec<Statement>> {
        let ports = self.ports(&leaves_of(slots, group.points.map(|_| 0))?, group)?;
        let mut reads = vec![];
        for point in (0..group.points.unwrap_or(1)).map(|point| group.points.map(|_| point)) {
            for (leaf, port) in leaves_of(slots, point)?.iter().zip(&ports) {
                reads.push(Statement::Run(port.transfer(leaf, point.map(word).as_ref(), true)?));
            }
        }
        Ok(reads)
    }

    fn write(
        &mut self,
        slots: &[Slot<'_>],
        group: &Group,
        point: Option<&Expr>,
    ) -> Placed<Vec<Statement>> {
        let leaves = leaves_of(slots, None)?;
        for leaf in leaves.iter().filter(|_| self.stage == Stage::Pixel) {
            let modes: &[_] = match &*leaf.key().0 {
                "sv_depth" => &[ExecutionMode::DepthReplacing],
                "sv_depthgreaterequal" => {
                    &[ExecutionMode::DepthReplacing, ExecutionMode::DepthGreater]
                }
                "sv_depthlessequal" => &[ExecutionMode::DepthReplacing, ExecutionMode::DepthLess],
                "sv_stencilref" => &[ExecutionMode::StencilRefReplacingEXT],
                _ => &[],
            };
            self.modes.extend(modes.iter().map(|&mode| (mode, vec![])));
        }
        let ports = self.ports(&leaves, group)?;
        let transfers =
            leaves.iter().zip(&ports).map(|(leaf, port)| port.transfer(leaf, point, false));
        transfers.map(|transfer| transfer.map(Statement::Run)).collect()
    }

    /// The class of the variables that a parameter reads, and how many points it has if it has any.
    fn source_of(&mut self, field: &Field) -> Placed<(StorageClass, Option<u32>)> {
        let length = if let Type::Array(_, length) = field.ty { length } else { None };
        Ok(match (self.stage, modes::primitive(field.modifiers)) {
            (Stage::Hull, _) if field.has(Modifiers::OUTPUT_PATCH) => {
                (StorageClass::Output, length)
            }
            (Stage::Hull, _) if field.has(Modifiers::INPUT_PATCH) => (StorageClass::Input, length),
            (Stage::Domain, _) if field.has(Modifiers::OUTPUT_PATCH) => {
                self.modes
                    .extend(length.map(|points| (ExecutionMode::OutputVertices, vec![points])));
                (StorageClass::Input, length)
            }
            _ if field.has(Modifiers::INPUT_PATCH | Modifiers::OUTPUT_PATCH) => {
                return Err((field.at, typing::needs_dxc("a patch in this stage")));
            }
            (Stage::Geometry, Some((mode, points))) if length == Some(points) => {
                if self.modes.iter().all(|known| known.0 != mode) {
                    self.modes.push((mode, vec![]));
                }
                (StorageClass::Input, length)
            }
            (_, Some(_)) => {
                return Err((field.at, format!("`{}` does not fit its primitive", field.name)));
            }
            _ => (StorageClass::Input, None),
        })
    }

    /// Gives the stream its outputs, and returns what gives the parameter its number.
    fn open_stream(
        &mut self,
        (field, value): &Slot<'_>,
        mode: ExecutionMode,
        element: &Type,
    ) -> Placed<Statement> {
        let number = self.streams.len() as u32;
        if self.stage != Stage::Geometry || number == 4 {
            return Err((field.at, "only a geometry shader has streams, and at most four".into()));
        }
        let vertex = Variable::new("", element.clone(), Modifiers::empty(), Storage::Local);
        let vertex = typing::variable(&vertex);
        let mut group = Group::of(StorageClass::Output, None);
        if number == 0 {
            self.modes.push((mode, vec![]));
        } else {
            group = group.with(Decoration::Stream, &[number]);
        }
        let writes = self.write(&[(field, vertex.clone())], &group, None)?;
        self.streams.push(Stream { ty: field.ty.clone(), writes, vertex });
        let number = Node::new(Kind::Pick(word(number), vec![0]), field.ty.clone());
        Ok(Statement::Run(store(value, number)))
    }

    /// `point` is the element of the outputs that this call writes.
    fn call(
        &mut self,
        function: usize,
        signature: &Signature,
        outputs: &Group,
        point: Option<&Expr>,
    ) -> Placed<Vec<Statement>> {
        let at = signature.result.at;
        let slots: Vec<Slot<'_>> =
            signature.parameters.iter().map(|it| (&it.field, temporary(&it.field.ty))).collect();
        let result = Field { name: "result".into(), ..signature.result.clone() };
        let mut written = vec![(&result, temporary(&result.ty))];
        let (mut body, mut read) =
            (vec![Statement::Line(at)], Vec::<((StorageClass, Option<u32>), Vec<Slot<'_>>)>::new());
        for slot in &slots {
            if let Some(object) = slot.0.ty.object()
                && let Form::Stream(mode) = object.form
            {
                body.push(self.open_stream(slot, mode, &object.element)?);
                continue;
            }
            written.extend(slot.0.has(Modifiers::OUT).then(|| slot.clone()));
            if slot.0.has(Modifiers::IN) {
                let source = self.source_of(slot.0)?;
                match read.iter_mut().find(|known| known.0 == source) {
                    Some(known) => known.1.push(slot.clone()),
                    None => read.push((source, vec![slot.clone()])),
                }
            }
        }
        // The values of a patch come behind those of its points, as they do in the hull shader.
        read.sort_by_key(|((_, points), _)| points.is_none());
        for ((class, points), slots) in read {
            let mut group = Group::of(class, points);
            if self.stage == Stage::Domain && points.is_none() {
                group = group.with(Decoration::Patch, &[]);
            }
            // A patch function reads the points that the entry point has written.
            let next = std::mem::take(&mut self.locations[1]);
            body.append(&mut self.read(&slots, &group)?);
            self.locations[1] = next;
        }
        let arguments: Vec<Expr> = slots.iter().map(|slot| slot.1.clone()).collect();
        let call =
            calls::call(function, signature, None, &arguments).map_err(|message| (at, message))?;
        body.push(Statement::Run(if result.ty == Type::Void {
            call
        } else {
            store(&written[0].1, call)
        }));
        body.append(&mut self.write(&written, outputs, point)?);
        Ok(body)
    }

    /// In SPIR-V the first invocation computes the patch's values, once all have written their points.
    fn hull(&mut self, function: usize, signature: &Signature) -> Placed<Vec<Statement>> {
        let points = modes::numbers(modes::required(signature, "outputcontrolpoints")?, 1)?[0];
        let attribute = modes::required(signature, "patchconstantfunc")?;
        let placed = |message| (attribute.at, message);
        if !(1..=32).contains(&points) {
            return Err(placed("a patch has 1 to 32 points".into()));
        }
        let patch_function = find(self.program, &attribute.text).map_err(placed)?;
        let patch_signature = self.program.functions[patch_function].signature.clone();
        let points_of = |signature: &Signature, patch| {
            signature.parameters.iter().find(|it| it.field.has(patch)).map(|it| it.field.ty.clone())
        };
        let differ = |a: Option<Type>, b: Option<Type>| a.zip(b).is_some_and(|(a, b)| a != b);
        let written = Type::array(signature.result.ty.clone(), points);
        if differ(points_of(&patch_signature, Modifiers::OUTPUT_PATCH), Some(written))
            || differ(
                points_of(&patch_signature, Modifiers::INPUT_PATCH),
                points_of(signature, Modifiers::INPUT_PATCH),
            )
        {
            return Err(placed(typing::needs_dxc(
                "a patch function whose patches differ from the entry point's",
            )));
        }
        let decorations = vec![(Decoration::BuiltIn, vec![BuiltIn::InvocationId as u32])];
        let storage = Storage::Interface(StorageClass::Input, decorations);
        let point = typing::variable(&Variable::new(
            "point",
            Basic::UINT.into(),
            Modifiers::CONST,
            storage,
        ));
        let mut body = self.call(
            function,
            signature,
            &Group::of(StorageClass::Output, Some(points)),
            Some(&point),
        )?;
        body.push(Statement::Run(intrinsics::barrier(MemorySemantics::empty(), true)));

        // In Direct3D the patch function has static variables of its own.
        let mut patch = vec![];
        for variable in self.program.statics.iter().filter(|it| !it.ty.holds_objects()) {
            let first =
                if let Storage::Static(first) = &variable.storage { first.clone() } else { None };
            let first = first.map_or_else(|| zero(&variable.ty), Ok).map_err(placed)?;
            patch.push(Statement::Run(store(&typing::variable(variable), first)));
        }
        patch.append(&mut self.initializers());
        self.locations[0] = 0;
        let outputs = Group::of(StorageClass::Output, None).with(Decoration::Patch, &[]);
        patch.append(&mut self.call(patch_function, &patch_signature, &outputs, None)?);
        body.push(only_if(binary("==", &point, &word(0)).map_err(placed)?, patch));
        Ok(body)
    }

    /// A stream's value is its number, which is a constant once calls are inlined.
    fn stream_bodies(&mut self) -> Typed<Vec<Vec<Statement>>> {
        let mut bodies = vec![];
        let has_several = self.streams.len() > 1;
        for &index in &self.program.stream_functions {
            let function = &self.program.functions[index];
            let parameters: Vec<Expr> = function
                .signature
                .parameters
                .iter()
                .map(|it| typing::variable(&it.variable))
                .collect();
            let mut body = vec![];
            for (stream, number) in
                self.streams.iter_mut().zip(0..).filter(|it| it.0.ty == parameters[0].ty)
            {
                let mut work = vec![];
                if let Some(vertex) = parameters.get(1) {
                    work.push(Statement::Run(store(&stream.vertex, vertex.clone())));
                    work.append(&mut stream.writes);
                }
                let ops = [
                    [Op::EndPrimitive, Op::EndStreamPrimitive],
                    [Op::EmitVertex, Op::EmitStreamVertex],
                ];
                let number = typing::constant(Basic::UINT, Number::Int(number));
                let operands = typing::values(has_several.then_some(&number));
                let op = ops[parameters.len() - 1][usize::from(has_several)];
                work.push(Statement::Run(instruction(op, Type::Void, operands)));
                let given =
                    Node::new(Kind::Pick(parameters[0].clone(), vec![0]), Basic::UINT.into());
                body.push(only_if(binary("==", &given, &number)?, work));
            }
            bodies.push(body);
        }
        Ok(bodies)
    }
}

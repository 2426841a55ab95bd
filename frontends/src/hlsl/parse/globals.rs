//! Global variables: static ones, those of the group, resources, and the members of constant buffers.

use super::Parser;
use super::scopes::Symbol;
use crate::hlsl::resources::Register;
use crate::hlsl::tree::{
    Attribute, Expr, Field, Form, Kind, Modifiers, Node, Object, Record, Storage, Type, Variable,
};
use crate::hlsl::typing::convert::{decay, size};
use crate::hlsl::typing::{self, store};
use crate::hlsl::{Class, MAX_RESOURCES};
use crate::module::string_words;
use crate::{Result, UNASSIGNED_REGISTER};
use spirv::Decoration;
use std::rc::Rc;

/// A constant buffer whose members are being read.
pub struct Block {
    record: Rc<Record>,
    variable: Rc<Variable>,
    fields: Vec<Field>,
    is_globals: bool,
}

impl Block {
    fn new(name: &str, registers: &[Register]) -> Self {
        let record = Record::new(name, usize::MAX, true);
        let object = Object {
            name: "cbuffer".into(),
            element: Type::Record(record.clone()),
            form: Form::Constants,
            class: Class::Cbv,
            range: None,
            order: Modifiers::empty(),
        };
        let storage = Storage::Resource(binding(&object, Register::choose(registers, 'b'), 0));
        let variable =
            Variable::new(name, Type::Object(Rc::new(object)), Modifiers::empty(), storage);
        Self { record, variable, fields: vec![], is_globals: name == "$Globals" }
    }

    pub fn globals() -> Self {
        Self::new("$Globals", &[])
    }

    /// Returns the new member.
    fn add(&mut self, field: Field) -> Expr {
        let whole = decay(typing::variable(&self.variable));
        let member = Node::new(Kind::Member(whole, self.fields.len() as u32), field.ty.clone());
        self.fields.push(field);
        member
    }
}

/// What the lowering binds by. `skipped` registers belong to earlier members of the same struct.
fn binding(
    object: &Object,
    register: Option<Register>,
    skipped: u32,
) -> Vec<(Decoration, Vec<u32>)> {
    let number = register.and_then(|register| register.slot).map_or(UNASSIGNED_REGISTER, |slot| {
        slot.1.saturating_add(skipped).min(UNASSIGNED_REGISTER - 1)
    });
    let user_type = if object.form == Form::Constants { "cbuffer" } else { &object.name };
    let mut decorations = vec![
        (Decoration::DescriptorSet, vec![register.map_or(0, |register| register.space)]),
        (Decoration::Binding, vec![number]),
        (Decoration::UserTypeGOOGLE, string_words(&user_type.to_ascii_lowercase())),
    ];
    if matches!(object.form, Form::Raw | Form::Structured) && !object.is_writable() {
        decorations.push((Decoration::NonWritable, vec![]));
    }
    decorations
}

/// The type without the resources in it, which is how it lies in a constant buffer.
fn numbers_of(ty: &Type) -> Type {
    match ty {
        _ if !ty.holds_objects() => ty.clone(),
        Type::Record(record) => {
            let fields =
                record.fields().iter().filter(|it| it.ty.without_arrays().object().is_none());
            let fields = fields.map(|field| Field { ty: numbers_of(&field.ty), ..field.clone() });
            Type::Record(Record::of(fields.collect()))
        }
        _ => Type::Void,
    }
}

/// A global struct that holds resources, while each of them is made a variable.
struct Bundle<'r> {
    field: &'r Field,
    registers: &'r [Register],
    /// How many registers of each class its members so far take.
    taken: [u32; 4],
}

impl<'a> Parser<'a> {
    pub(super) fn cbuffer(&mut self) -> Result<()> {
        let is_texture_buffer = self.take() == "tbuffer";
        let at = self.at;
        let name = if ["{", ":"].contains(&self.peek()) { "" } else { self.name()? };
        if is_texture_buffer {
            return self.refuse(at, typing::needs_dxc(format_args!("the texture buffer `{name}`")));
        }
        let registers = self.clauses()?.registers;
        self.check_registers(name, at, &registers, Class::Cbv)?;
        let outer = std::mem::replace(&mut self.block, Block::new(name, &registers));
        self.outer_block()?;
        self.add_resource(self.block.variable.clone(), at)?;
        let block = std::mem::replace(&mut self.block, outer);
        block.record.complete(block.fields);
        Ok(())
    }

    /// DXC gives `$Globals` a register before any other buffer. The members of structs come after the
    /// plain resources, and what stands inside constant buffers comes last.
    pub(super) fn finish_globals(&mut self) {
        let fields = std::mem::take(&mut self.block.fields);
        if !fields.is_empty() {
            self.program.resources.insert(0, self.block.variable.clone());
        }
        self.block.record.complete(fields);
        self.program.resources.sort_by_key(|resource| resource.name.contains('.'));
        self.program.resources.append(&mut self.enclosed);
    }

    fn check_registers(&self, name: &str, at: usize, all: &[Register], class: Class) -> Result<()> {
        let letter = class.letter();
        if !all.is_empty() && Register::choose(all, letter).is_none() {
            return self.refuse(at, format!("`{name}` needs a `{letter}` register"));
        }
        Ok(())
    }

    fn add_resource(&mut self, variable: Rc<Variable>, at: usize) -> Result<Expr> {
        if self.program.resources.len() + self.enclosed.len() == MAX_RESOURCES {
            return self.refuse(at, format!("there are more than {MAX_RESOURCES} resources"));
        }
        let is_buffer =
            variable.ty.without_arrays().object().is_some_and(|it| it.class == Class::Cbv);
        let is_plain = is_buffer || self.block.is_globals;
        if is_plain { &mut self.program.resources } else { &mut self.enclosed }
            .push(variable.clone());
        Ok(typing::variable(&variable))
    }

    pub(super) fn global(
        &mut self,
        name: &'a str,
        mut field: Field,
        attributes: &[Attribute],
    ) -> Result<()> {
        let (at, clauses) = (field.at, self.clauses()?);
        if field.has(Modifiers::STATIC) && !field.has(Modifiers::GROUPSHARED) {
            let initialization = self.static_variable(name, field)?;
            self.program.initializers.extend(initialization.map(|it| (at, it)));
            return Ok(());
        }
        let object = field.ty.without_arrays().object().cloned();
        // The state of a sampler in the effects framework, which DXC ignores.
        if object.is_some() && (self.peek() == "{" || self.ahead(1) == "sampler_state") {
            self.skip_to(&["{"]);
        }
        let has_value = self.initializer(&mut field.ty)?.is_some();
        let value = match object {
            _ if field.has(Modifiers::GROUPSHARED) => {
                self.located(at, size(&field.ty))?;
                if field.ty.holds_objects() {
                    return self.refuse(at, "a `groupshared` variable cannot hold a resource");
                }
                typing::variable(&Variable::new(name, field.ty, field.modifiers, Storage::Shared))
            }
            Some(object) if !matches!(object.form, Form::Stream(_)) => {
                self.check_registers(name, at, &clauses.registers, object.class)?;
                let register = Register::choose(&clauses.registers, object.class.letter());
                let mut decorations = binding(&object, register, 0);
                let index = attributes.iter().find(|it| it.name == "input_attachment_index");
                let index = index.and_then(|it| it.numbers.first()).map(|it| it.as_int() as u32);
                decorations.extend(index.map(|it| (Decoration::InputAttachmentIndex, vec![it])));
                let storage = Storage::Resource(decorations);
                self.add_resource(Variable::new(name, field.ty, field.modifiers, storage), at)?
            }
            _ if !field.ty.is_complete() => {
                return self.refuse(at, format!("`{name}` has no known size"));
            }
            _ if field.ty.holds_objects() => self.bundle(&field, &clauses.registers)?,
            _ => {
                let row = Register::choose(&clauses.registers, 'c').and_then(|it| it.slot);
                let row = row.filter(|_| self.block.is_globals).map(|it| it.1.saturating_mul(16));
                self.block.add(Field { offset: clauses.pack_offset.or(row), ..field })
            }
        };
        if has_value {
            self.warn(at, format!("the value of `{name}` is ignored, since it is not `static`"));
        }
        self.declare(name, at, Symbol::Value(value))
    }

    /// The value of a static member that its struct has declared.
    pub(super) fn define_member(&mut self, name: &'a str, mut field: Field) -> Result<()> {
        let Some(Symbol::Value(member)) = self.find_in(self.scope, name) else {
            return self.refuse(field.at, format!("there is no static member `{name}`"));
        };
        field.ty = member.ty.clone();
        let Some(value) = self.initializer(&mut field.ty)? else { return Ok(()) };
        if !matches!(&member.kind, Kind::Variable(it) if matches!(it.storage, Storage::Static(None)))
        {
            return self.refuse(field.at, format!("`{name}` is defined twice"));
        }
        // Constants have their values before anything is computed.
        let place = if value.numbers().is_some() { 0 } else { self.program.initializers.len() };
        self.program.initializers.insert(place, (field.at, store(&member, value.clone())));
        if let Some(symbol) = Self::constant_symbol(&field, Some(&value)) {
            self.scopes[self.scope].names.insert(name, symbol);
        }
        Ok(())
    }

    fn bundle(&mut self, field: &Field, registers: &[Register]) -> Result<Expr> {
        self.located(field.at, size(&field.ty))?;
        let ty = numbers_of(&field.ty);
        // DXC takes the last register, of whatever class, for the struct's row in `$Globals` too.
        let row = registers.last().and_then(|it| it.slot).filter(|_| self.block.is_globals);
        let offset = row.map(|slot| slot.1.saturating_mul(16));
        let numbers = self.block.add(Field { ty, offset, ..field.clone() });
        let mut bundle = Bundle { field, registers, taken: [0; 4] };
        self.gather(&mut bundle, &field.name, &field.ty, &numbers)
    }

    /// A value of the type, whose resources are new variables and whose other members are in `numbers`.
    fn gather(
        &mut self,
        bundle: &mut Bundle<'_>,
        path: &str,
        ty: &Type,
        numbers: &Expr,
    ) -> Result<Expr> {
        let (name, at) = (&bundle.field.name, bundle.field.at);
        let (Type::Record(record), Type::Record(stored)) = (ty, &numbers.ty) else {
            let what = format!("`{name}`, with its array of structs that hold resources,");
            return self.refuse(at, typing::needs_dxc(what));
        };
        let (mut parts, mut stored) = (vec![], stored.fields().iter().zip(0..));
        for field in record.fields() {
            let path =
                if field.name.is_empty() { path.into() } else { format!("{path}.{}", field.name) };
            let Some(object) = field.ty.without_arrays().object() else {
                let (kept, index) = stored.next().expect("`numbers_of` keeps it");
                let part = Node::new(Kind::Member(numbers.clone(), index), kept.ty.clone());
                let holds_more = field.ty.holds_objects();
                parts.push(if holds_more {
                    self.gather(bundle, &path, &field.ty, &part)?
                } else {
                    part
                });
                continue;
            };
            if matches!(object.form, Form::Stream(_)) {
                return self.refuse(at, "a stream cannot be global");
            }
            // The members of a class follow one another from the struct's register.
            let register = Register::choose(bundle.registers, object.class.letter());
            let taken = &mut bundle.taken[object.class as usize];
            let storage = Storage::Resource(binding(object, register, *taken));
            *taken += (field.ty.lanes() / field.ty.without_arrays().lanes()) as u32;
            let modifiers = field.modifiers | bundle.field.modifiers;
            parts.push(
                self.add_resource(Variable::new(&path, field.ty.clone(), modifiers, storage), at)?,
            );
        }
        Ok(Node::new(Kind::Construct(parts), ty.clone()))
    }
}

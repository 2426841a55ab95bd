//! Classes, records and values, and how a class is applied to a record.

use crate::error::{Position, Result, fault};
use std::collections::HashMap;
use std::rc::Rc;

/// How deep values and classes may nest. It keeps recursion within any thread's stack.
pub(super) const MAX_DEPTH: usize = 48;

/// How much evaluation may produce, in values and pieces of text. A few classes that each use the
/// one before twice would otherwise fill the memory. `dxil-ops.td` takes about 1% of it.
const MAX_WORK: usize = 2_000_000;

pub(crate) type Name = Rc<str>;

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub kind: Kind,
    pub at: Position,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Unset,
    Int(i64),
    String(Name),
    List(Vec<Value>),
    Dag(Box<Dag>),
    /// An index into [`Records::all`].
    Record(usize),
    /// A template parameter. Evaluation leaves none.
    Parameter(usize),
    /// `Class<arguments>`. Evaluation makes it a record.
    Instance(Instance),
}

#[derive(Clone, Debug)]
pub(crate) struct Dag {
    pub operator: Value,
    pub arguments: Vec<(Value, Option<Name>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub(super) class: Rc<Class>,
    pub(super) arguments: Vec<Value>,
    pub(super) at: Position,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum FieldType {
    Bit,
    Int,
    String,
    Dag,
    List(Rc<FieldType>),
    Class(Name),
}

impl FieldType {
    fn spelling(&self) -> String {
        match self {
            Self::Bit => "bit".into(),
            Self::Int => "int".into(),
            Self::String => "string".into(),
            Self::Dag => "dag".into(),
            Self::List(element) => format!("list<{}>", element.spelling()),
            Self::Class(name) => name.to_string(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub name: Name,
    pub ty: FieldType,
    pub default: Option<Value>,
}

/// Declares a field if it has a type, and sets one (`let`) if it has none.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub name: Name,
    pub ty: Option<FieldType>,
    pub value: Value,
    pub at: Position,
}

#[derive(Debug)]
pub(super) struct Body {
    pub parents: Vec<Instance>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub(super) struct Class {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Body,
    /// The length of the longest chain of classes that this one uses.
    pub depth: usize,
}

#[derive(Debug)]
pub(crate) struct Record {
    pub name: Option<Name>,
    pub at: Position,
    /// Made by `def`, not by naming a class inside a value.
    pub is_def: bool,
    pub classes: Vec<Name>,
    fields: Vec<(Name, FieldType, Value)>,
}

impl Record {
    pub fn is(&self, class: &str) -> bool {
        self.classes.iter().any(|name| **name == *class)
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.fields.iter().map(|(name, _, value)| (&**name, value))
    }
}

#[derive(Default)]
pub(crate) struct Records {
    pub all: Vec<Record>,
    pub(super) classes: HashMap<Name, Rc<Class>>,
    /// Defs and `defvar`s.
    pub(super) globals: HashMap<Name, Value>,
    work: usize,
}

impl Records {
    pub(super) fn charge(&mut self, work: usize, depth: usize, at: Position) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK {
            return fault(at, "the file expands to too many values");
        }
        if depth > MAX_DEPTH {
            return fault(at, "values or classes are nested too deeply");
        }
        Ok(())
    }

    /// Makes a def and returns its index.
    pub(super) fn define(
        &mut self,
        name: Option<Name>,
        body: &Body,
        at: Position,
    ) -> Result<usize> {
        let mut record = Record { name, at, is_def: true, classes: vec![], fields: vec![] };
        self.apply(&mut record, body, &[], 0)?;
        self.all.push(record);
        Ok(self.all.len() - 1)
    }

    pub(super) fn evaluate(
        &mut self,
        value: &Value,
        scope: &[Value],
        depth: usize,
    ) -> Result<Value> {
        let at = value.at;
        self.charge(1, depth, at)?;
        let kind = match &value.kind {
            Kind::Parameter(index) => return self.evaluate(&scope[*index], &[], depth),
            Kind::Unset | Kind::Int(_) | Kind::Record(_) => value.kind.clone(),
            Kind::String(text) => {
                self.charge(text.len() / 32, depth, at)?;
                value.kind.clone()
            }
            Kind::List(items) => {
                let items = items.iter().map(|item| self.evaluate(item, scope, depth + 1));
                Kind::List(items.collect::<Result<_>>()?)
            }
            Kind::Dag(dag) => {
                let operator = self.evaluate(&dag.operator, scope, depth + 1)?;
                if !matches!(operator.kind, Kind::Record(_)) {
                    return fault(operator.at, "a dag must start with a def");
                }
                let mut arguments = Vec::with_capacity(dag.arguments.len());
                for (argument, label) in &dag.arguments {
                    arguments.push((self.evaluate(argument, scope, depth + 1)?, label.clone()));
                }
                Kind::Dag(Box::new(Dag { operator, arguments }))
            }
            Kind::Instance(instance) => {
                let mut record =
                    Record { name: None, at, is_def: false, classes: vec![], fields: vec![] };
                self.inherit(&mut record, instance, scope, depth + 1)?;
                self.all.push(record);
                Kind::Record(self.all.len() - 1)
            }
        };
        Ok(Value { kind, at })
    }

    fn inherit(
        &mut self,
        record: &mut Record,
        instance: &Instance,
        scope: &[Value],
        depth: usize,
    ) -> Result<()> {
        let class = &instance.class;
        self.charge(1 + record.classes.len() / 8, depth, instance.at)?;
        let mut arguments = Vec::with_capacity(class.parameters.len());
        for (index, parameter) in class.parameters.iter().enumerate() {
            let value = match (instance.arguments.get(index), &parameter.default) {
                (Some(given), _) => self.evaluate(given, scope, depth + 1)?,
                (None, Some(default)) => self.evaluate(default, &arguments, depth + 1)?,
                (None, None) => {
                    let message =
                        format!("`{}` needs a value for `{}`", class.name, parameter.name);
                    return fault(instance.at, message);
                }
            };
            self.check_type(&value, &parameter.ty)?;
            arguments.push(value);
        }
        self.apply(record, &class.body, &arguments, depth + 1)?;
        if record.is(&class.name) {
            return fault(instance.at, format!("`{}` is inherited twice", class.name));
        }
        record.classes.push(class.name.clone());
        Ok(())
    }

    fn apply(
        &mut self,
        record: &mut Record,
        body: &Body,
        scope: &[Value],
        depth: usize,
    ) -> Result<()> {
        for parent in &body.parents {
            self.inherit(record, parent, scope, depth)?;
        }
        for item in &body.items {
            self.charge(record.fields.len() / 32, depth, item.at)?;
            let value = self.evaluate(&item.value, scope, depth)?;
            match (record.fields.iter_mut().find(|field| field.0 == item.name), &item.ty) {
                (Some((_, ty, _)), Some(declared)) if ty != declared => {
                    let message = format!("`{}` already has type `{}`", item.name, ty.spelling());
                    return fault(item.at, message);
                }
                (Some((_, ty, slot)), _) => {
                    self.check_type(&value, ty)?;
                    *slot = value;
                }
                (None, Some(ty)) => {
                    self.check_type(&value, ty)?;
                    record.fields.push((item.name.clone(), ty.clone(), value));
                }
                (None, None) => {
                    return fault(item.at, format!("there is no field `{}`", item.name));
                }
            }
        }
        Ok(())
    }

    fn check_type(&self, value: &Value, ty: &FieldType) -> Result<()> {
        match (&value.kind, ty) {
            (Kind::Unset, _)
            | (Kind::Int(0 | 1), FieldType::Bit)
            | (Kind::Int(_), FieldType::Int)
            | (Kind::String(_), FieldType::String)
            | (Kind::Dag(_), FieldType::Dag) => Ok(()),
            (Kind::List(items), FieldType::List(element)) => {
                items.iter().try_for_each(|item| self.check_type(item, element))
            }
            (Kind::Record(index), FieldType::Class(class)) if self.all[*index].is(class) => Ok(()),
            _ => fault(value.at, format!("expected a value of type `{}`", ty.spelling())),
        }
    }
}

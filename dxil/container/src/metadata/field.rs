//! Takes the operands of metadata as what they should be, or says what was expected.

use dxilc_bitcode::{ConstantKind, MetadataId, Module, TypeId};

use crate::error::ReadError;
use crate::program::Version;

/// Nodes can be shared, so a small module could otherwise describe a huge program.
const MOST_TAGS: usize = 255;
const LONGEST_NAME: usize = 4096;

/// One operand of a tuple, with the name of the metadata that it is in.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub module: &'a Module,
    pub node: Option<MetadataId>,
    pub place: &'static str,
}

impl<'a> Field<'a> {
    /// The nodes of some named metadata.
    pub fn all_of(module: &'a Module, place: &'static str) -> impl Iterator<Item = Self> {
        let nodes = module.named(place).unwrap_or_default().iter();
        nodes.map(move |&node| Self { module, node: Some(node), place })
    }

    pub fn expected(self, what: &str) -> ReadError {
        ReadError::malformed(self.place, format!("expected {what}"))
    }

    /// The operands of a tuple; none for null.
    pub fn list(self) -> Result<impl ExactSizeIterator<Item = Self> + Clone + use<'a>, ReadError> {
        let operands = match self.node {
            Some(node) => self.module.as_tuple(node).ok_or_else(|| self.expected("a tuple"))?,
            None => &[],
        };
        Ok(operands.iter().map(move |&node| Self { node, ..self }))
    }

    pub fn short_list(
        self,
        most: usize,
    ) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>, ReadError> {
        let list = self.list()?;
        if list.len() > most {
            Err(self.expected(&format!("a tuple of at most {most} fields")))
        } else {
            Ok(list)
        }
    }

    pub fn fields<const N: usize>(self) -> Result<[Self; N], ReadError> {
        let mut list = self.list()?;
        if list.len() != N {
            return Err(self.expected(&format!("a tuple of {N} fields")));
        }
        Ok(std::array::from_fn(|_| list.next().unwrap_or(self)))
    }

    pub fn long(self) -> Result<u64, ReadError> {
        self.node
            .and_then(|node| self.module.as_int(node))
            .ok_or_else(|| self.expected("an integer"))
    }

    pub fn word(self) -> Result<u32, ReadError> {
        self.long()?.try_into().map_err(|_| self.expected("a 32-bit integer"))
    }

    pub fn byte(self) -> Result<u8, ReadError> {
        self.long()?.try_into().map_err(|_| self.expected("an 8-bit integer"))
    }

    pub fn words<const N: usize>(self) -> Result<[u32; N], ReadError> {
        let mut words = [0; N];
        for (word, field) in words.iter_mut().zip(self.fields::<N>()?) {
            *word = field.word()?;
        }
        Ok(words)
    }

    pub fn member<T>(self, what: &str, from: fn(u32) -> Option<T>) -> Result<T, ReadError> {
        from(self.word()?).ok_or_else(|| self.expected(what))
    }

    pub fn name(self, text: Option<&str>) -> Result<String, ReadError> {
        text.filter(|text| text.len() <= LONGEST_NAME)
            .map(String::from)
            .ok_or_else(|| self.expected("a name"))
    }

    pub fn text(self) -> Result<String, ReadError> {
        self.name(self.node.and_then(|node| self.module.as_str(node)))
    }

    pub fn constant(self) -> Result<&'a dxilc_bitcode::Constant, ReadError> {
        let id = self.node.and_then(|node| self.module.as_constant(node));
        id.map(|id| &self.module[id]).ok_or_else(|| self.expected("a constant"))
    }

    /// A tuple of one `[N x i8]`.
    pub fn byte_array(self) -> Result<Vec<u8>, ReadError> {
        let [array] = self.fields()?;
        let array = array.constant()?;
        match &array.kind {
            ConstantKind::Data(bytes)
                if self.module.member_type(array.ty, 0) == Some(TypeId::I8) =>
            {
                Ok(bytes.iter().map(|&byte| byte as u8).collect())
            }
            _ => Err(self.expected("an array of bytes")),
        }
    }

    pub fn function(self) -> Result<String, ReadError> {
        match self.constant()?.kind {
            ConstantKind::Function(id) if self.module[id].body.is_some() => {
                self.name(Some(&self.module[id].name))
            }
            _ => Err(self.expected("a function with a body")),
        }
    }

    /// The value that follows `tag` in a list of tags and values.
    pub fn tagged(self, tag: u32) -> Result<Option<Self>, ReadError> {
        let mut list = self.short_list(MOST_TAGS)?;
        while let Some(found) = list.next() {
            let value = list.next().ok_or_else(|| self.expected("a value after each tag"))?;
            if found.word()? == tag {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    pub fn tagged_word(self, tag: u32) -> Result<u32, ReadError> {
        self.tagged(tag)?.map_or(Ok(0), Self::word)
    }

    pub fn required(self, tag: u32) -> Result<Self, ReadError> {
        self.tagged(tag)?
            .ok_or_else(|| self.expected(&format!("tag {tag} among this stage's properties")))
    }

    pub fn version(self) -> Result<Version, ReadError> {
        let [major, minor] = self.fields()?;
        Ok(Version::new(major.byte()?, minor.byte()?))
    }
}

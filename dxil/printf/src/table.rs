//! The formats of one shader or of many, by their ids, and the JSON in which they are stored.

use crate::format::{Format, ValueKind};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Rises when a field of the JSON is removed or changes its meaning.
pub const TABLE_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    entries: BTreeMap<u64, Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub format: Format,
    places: BTreeSet<Place>,
}

/// Where a format is used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Place {
    line: u32,
    file: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    formats: Vec<StoredEntry>,
}

#[derive(Serialize, Deserialize)]
struct StoredEntry {
    /// In hexadecimal, since many readers of JSON lose the low bits of so large a number.
    id: String,
    format: String,
    doubles: Vec<u8>,
    places: BTreeSet<Place>,
}

impl Entry {
    /// A message holds its line alone, so that no path gets into a shader. Two files may share it.
    pub fn file_with_line(&self, line: u32) -> Option<&str> {
        let from = self.places.range(Place { line, file: String::new() }..);
        let mut files = from.take_while(|place| place.line == line).map(|place| &*place.file);
        files.next().filter(|file| !file.is_empty() && files.next().is_none())
    }
}

impl Table {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Notes a call. `line` is 0 where it is not known.
    pub fn add(&mut self, format: &Format, file: &str, line: u32) -> Result<(), String> {
        self.insert(format, (line != 0).then(|| Place { line, file: file.to_owned() }))
    }

    /// After an error, nothing has changed.
    pub fn merge(&mut self, other: &Self) -> Result<(), String> {
        other.entries.values().try_for_each(|entry| self.check_id(&entry.format))?;
        other.entries.values().try_for_each(|it| self.insert(&it.format, it.places.iter().cloned()))
    }

    pub fn to_json(&self) -> String {
        let store = |(id, Entry { format, places }): (&u64, &Entry)| StoredEntry {
            id: format!("{id:016x}"),
            format: format.text.clone(),
            doubles: format.doubles().collect(),
            places: places.clone(),
        };
        let formats = self.entries.iter().map(store).collect();
        let json = serde_json::to_string_pretty(&Stored { version: TABLE_VERSION, formats });
        json.expect("a table has only string keys") + "\n"
    }

    pub fn from_json(json: &str) -> Result<Self, String> {
        let json = json.trim_start_matches('\u{feff}');
        let refuse = |error| format!("this is not a printf table: {error}");
        let Versioned { version } = serde_json::from_str(json).map_err(refuse)?;
        if version != TABLE_VERSION {
            return Err(format!(
                "the printf table has version {version}, and this dxilc reads {TABLE_VERSION}"
            ));
        }
        let mut table = Self::default();
        for entry in serde_json::from_str::<Stored>(json).map_err(refuse)?.formats {
            let format = entry.format().map_err(|why| format!("format {}: {why}", entry.id))?;
            table.insert(&format, entry.places)?;
        }
        Ok(table)
    }

    pub(crate) fn entry(&self, id: u64) -> Option<&Entry> {
        self.entries.get(&id)
    }

    fn check_id(&self, format: &Format) -> Result<(), String> {
        match self.entry(format.id()).filter(|known| known.format != *format) {
            Some(known) => Err(format!(
                "the formats {:?} and {:?} have the same id: reword one",
                known.format.text, format.text
            )),
            None => Ok(()),
        }
    }

    fn insert(
        &mut self,
        format: &Format,
        places: impl IntoIterator<Item = Place>,
    ) -> Result<(), String> {
        self.check_id(format)?;
        let new = || Entry { format: format.clone(), places: BTreeSet::new() };
        self.entries.entry(format.id()).or_insert_with(new).places.extend(places);
        Ok(())
    }
}

impl StoredEntry {
    fn format(&self) -> Result<Format, String> {
        let mut format = Format::parse(&self.format)?;
        for &index in &self.doubles {
            match format.specifiers.get_mut(usize::from(index)).map(|it| &mut it.ty.kind) {
                Some(kind @ ValueKind::Float) => *kind = ValueKind::Double,
                _ => return Err(format!("value {index} is no float, and so cannot be a double")),
            }
        }
        match u64::from_str_radix(&self.id, 16) == Ok(format.id()) {
            true => Ok(format),
            false => Err("the id is not that of the format".into()),
        }
    }
}

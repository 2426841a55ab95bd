//! The buffer, in 32-bit words: a header, then messages. The lowering writes it and `Log` reads it.

/// Rises when the meaning of any word changes.
pub const VERSION: u32 = 1;

/// The header's count of the words that all messages asked for, stored or not.
pub const REQUESTED: u32 = 0;
/// The header's count of the messages that did not fit.
pub const DROPPED: u32 = 1;
/// Where in the header a shader that prints stores [`VERSION`].
pub const VERSION_AT: u32 = 2;
pub const HEADER_WORDS: u32 = 4;

/// The count of requested words stops here, past the end of any buffer, so that it cannot wrap.
pub const MOST_REQUESTED: u32 = 1 << 30;

/// Before its values a message has its length, the two halves of its format's id, and its line.
pub const MESSAGE_HEADER_WORDS: u32 = 4;

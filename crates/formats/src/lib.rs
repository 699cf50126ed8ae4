//! Text and tables as people save them, and writing a file safely.
//!
//! - [`text_file`] reads a file, whole or by line, in any usual encoding.
//! - [`sheet`] reads a table by the names of its [`columns`], whatever its delimiter.
//! - [`written`] knows the comments, ruled lines and numbers that editors leave in such files.
//! - [`text`] escapes other people's text for logs and terminals, and suggests a word for a slip.
//! - [`whole_file`] replaces a file so that no reader finds half of it.
//!
//! ```
//! use ggzbot_formats::columns::Columns;
//!
//! let columns = Columns { required: &["tricks"], optional: &[], synonyms: &[] };
//! let table = "Club night\nName; Tricks\nada; 7\n";
//! let rows = columns.read(table, |row| row.read("tricks", str::parse::<u8>))?;
//! assert_eq!((rows[0].line, &rows[0].task), (3, &Ok(Some(7))));
//! # Ok::<(), ggzbot_formats::sheet::ReadError>(())
//! ```

pub mod columns;
pub mod sheet;
pub mod text;
pub mod text_file;
pub mod whole_file;
pub mod written;

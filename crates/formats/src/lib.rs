//! Text and tables as people save them, and writing a file safely.

pub mod columns;
pub mod sheet;
pub mod text;
pub mod text_file;
pub mod whole_file;
pub mod written;

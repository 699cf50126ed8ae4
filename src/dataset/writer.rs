//! Writes rows as Parquet, a group at a time.

use std::io::Write;
use std::sync::Arc;

use parquet::basic::{Compression, ZstdLevel};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use serde_json::Value;

use super::rows::Row;

const VERSION: u32 = 1;
/// A group ends once its rows have so many legal actions and entries of observations.
const GROUP_VALUES: usize = 8 << 20;

const SCHEMA: &str = "message decision {
    required binary file (STRING);
    required int64 game;
    required int32 decision;
    required int32 seat;
    required binary player (STRING);
    required binary rules (STRING);
    required binary view (STRING);
    required group observation (LIST) { repeated group list { required int32 element (INTEGER(8,true)); } }
    required group legal (LIST) { repeated group list { required binary element (STRING); } }
    required group legal_ids (LIST) { repeated group list { required int32 element (INTEGER(16,true)); } }
    required binary action (STRING);
    required group action_ids (LIST) { repeated group list { required int32 element (INTEGER(16,true)); } }
    optional int32 points;
    optional double lead;
    optional binary result (STRING);
}";

pub(crate) struct DatasetWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    /// The open group. Each row has the name of the file that it comes from.
    rows: Vec<(ByteArray, Row)>,
    values: usize,
    pub count: u64,
}

impl<W: Write + Send> DatasetWriter<W> {
    pub(crate) fn new(out: W, mut legend: Value) -> Result<Self> {
        legend["version"] = VERSION.into();
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_key_value_metadata(Some(vec![KeyValue::new("ggzbot".into(), legend.to_string())]));
        let schema = Arc::new(parse_message_type(SCHEMA)?);
        let file = SerializedFileWriter::new(out, schema, properties.build().into())?;
        Ok(Self { file, rows: Vec::new(), values: 0, count: 0 })
    }

    pub(crate) fn add(&mut self, source: &str, rows: Vec<Row>) -> Result<()> {
        let source = ByteArray::from(source);
        for row in rows {
            self.values += row.observation.len() + 16 * row.legal.len();
            self.count += 1;
            self.rows.push((source.clone(), row));
        }
        if self.values >= GROUP_VALUES { self.write_group() } else { Ok(()) }
    }

    pub(crate) fn finish(mut self) -> Result<u64> {
        if !self.rows.is_empty() {
            self.write_group()?;
        }
        self.file.close().map(|_| self.count)
    }

    fn write_group(&mut self) -> Result<()> {
        let (sources, rows): (Vec<_>, Vec<_>) = self.rows.drain(..).unzip();
        let mut group = Group { writer: self.file.next_row_group()?, rows: &rows };
        let text = |text: &String| ByteArray::from(text.as_str());
        group.write::<ByteArrayType>(&sources, None, None)?;
        group.plain::<Int64Type>(|row| row.game as i64)?;
        group.plain::<Int32Type>(|row| row.decision as i32)?;
        group.plain::<Int32Type>(|row| row.seat as i32)?;
        group.plain::<ByteArrayType>(|row| text(&row.player))?;
        group.plain::<ByteArrayType>(|row| text(&row.rules))?;
        group.plain::<ByteArrayType>(|row| text(&row.view))?;
        group.list::<Int32Type, _>(|row| &row.observation, |&entry| entry.into())?;
        group.list::<ByteArrayType, _>(|row| &row.legal, text)?;
        group.list::<Int32Type, _>(|row| &row.legal_ids, |&id| id.into())?;
        group.plain::<ByteArrayType>(|row| text(&row.action))?;
        group.list::<Int32Type, _>(|row| &row.action_ids, |&id| id.into())?;
        group.optional::<Int32Type>(|row| Some(row.end?.points))?;
        group.optional::<DoubleType>(|row| Some(row.end?.lead))?;
        group.optional::<ByteArrayType>(|row| Some(text(&row.end?.verdict.to_string())))?;
        self.values = 0;
        group.writer.close().map(drop)
    }
}

/// Writes the columns in the order of the schema.
struct Group<'a, W: Write + Send> {
    writer: SerializedRowGroupWriter<'a, W>,
    rows: &'a [Row],
}

impl<W: Write + Send> Group<'_, W> {
    fn write<T: DataType>(
        &mut self,
        values: &[T::T],
        definitions: Option<&[i16]>,
        repetitions: Option<&[i16]>,
    ) -> Result<()> {
        let missing = || ParquetError::General("the schema has too few columns".into());
        let mut column = self.writer.next_column()?.ok_or_else(missing)?;
        column.typed::<T>().write_batch(values, definitions, repetitions)?;
        column.close()
    }

    fn plain<T: DataType>(&mut self, value: impl Fn(&Row) -> T::T) -> Result<()> {
        self.write::<T>(&self.rows.iter().map(value).collect::<Vec<_>>(), None, None)
    }

    fn optional<T: DataType>(&mut self, value: impl Fn(&Row) -> Option<T::T>) -> Result<()> {
        let values: Vec<_> = self.rows.iter().map(value).collect();
        let definitions: Vec<_> = values.iter().map(|value| value.is_some().into()).collect();
        self.write::<T>(&values.into_iter().flatten().collect::<Vec<_>>(), Some(&definitions), None)
    }

    /// No list may be empty.
    fn list<T: DataType, E>(
        &mut self,
        list: impl Fn(&Row) -> &[E],
        value: impl Fn(&E) -> T::T,
    ) -> Result<()> {
        let elements = self.rows.iter().flat_map(|row| list(row).iter().enumerate());
        let (repetitions, values): (Vec<_>, Vec<_>) =
            elements.map(|(place, element)| (i16::from(place > 0), value(element))).unzip();
        self.write::<T>(&values, Some(&vec![1; values.len()]), Some(&repetitions))
    }
}

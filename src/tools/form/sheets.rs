//! The rows of a table's CSV file, as they would be written under `rows`.

use serde_json::Value;

use super::Form;
use crate::base::Type;
use crate::content::format::json::parse_value;
use crate::tools::edit::{SheetText, sheet_path};
use crate::tools::literals::literal_json;

impl Form {
    /// Gives nothing unless `at` leads to the rows of a table that has a file.
    pub(super) fn rows_in_file(&self, at: &[String]) -> Option<Value> {
        let [section, name, key] = at else { return None };
        let table = &self.game[section][name];
        sheet_path(table).filter(|_| section == "tables" && key == "rows")?;
        let Some(sheet) = SheetText::read(table, &self.draft) else {
            return Some(Value::Array(vec![]));
        };
        // Only the checker knows what `1.234` or `WAHR` means, and a row that it refuses puts the rest out of step.
        let checked = self.catalog.tables.get(name);
        let start = checked.map(|it| &it.start).filter(|it| it.rows() == sheet.row_count());
        let row = |row: usize| -> Value {
            let cell = |(name, text): (&str, &str)| {
                let column =
                    checked.and_then(|it| Some((it.columns.find(name)?, it.columns.get(name)?)));
                let value = match (column, start) {
                    (None | Some((_, Type::Text)), _) => text.into(),
                    (Some((column, ty @ (Type::Number | Type::Boolean))), Some(start)) => {
                        literal_json(&start.get(column, ty, row))
                    }
                    (Some((_, ty)), _) => {
                        let is_json = |json: &Value| {
                            json.is_array() || json.is_object() || !ty.is_reference()
                        };
                        parse_value(text).filter(is_json).unwrap_or_else(|| text.trim().into())
                    }
                };
                (name.to_string(), value)
            };
            sheet.cells(row).map(cell).collect()
        };
        Some((0..sheet.row_count()).map(row).collect())
    }
}

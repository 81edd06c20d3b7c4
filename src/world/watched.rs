//! What a debugger can show, change and ask the history of.

use super::{Variable, World};
use crate::base::{ColumnId, Id, Outcome, TableId, Type, Value, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watched {
    Variable(Variable),
    TableCell(TableId, usize, ColumnId),
    /// The game's state.
    State,
}

impl World {
    /// `None` if there is no such object or row now.
    pub fn read_watched(&self, watched: Watched) -> Option<Value> {
        match watched {
            Watched::Variable(variable) => self.read(variable).ok(),
            Watched::TableCell(table, row, column) => {
                (row < self.tables[table.index()].rows()).then(|| self.cell(table, row, column))
            }
            Watched::State => self.catalog.states.names().nth(self.state.index()).map(Value::text),
        }
    }

    /// `None` if it cannot be set.
    pub fn watched_type(&self, watched: Watched) -> Option<Type> {
        let catalog = &self.catalog;
        match watched {
            Watched::Variable(Variable::Global(id)) => Some(catalog.globals[id].ty.clone()),
            Watched::Variable(Variable::Transform(_, property)) => Some(property.ty()),
            Watched::Variable(Variable::Field(owner, field)) if !catalog.is_mode(field) => {
                Some(catalog.kinds[self.objects.get(owner)?.kind].slot(field)?.ty.clone())
            }
            Watched::TableCell(table, _, column) => {
                Some(catalog.tables[table].columns[column].clone())
            }
            Watched::Variable(_) | Watched::State => None,
        }
    }

    pub fn write_watched(&mut self, watched: Watched, value: Value) -> Outcome {
        let ty = self.read_watched(watched).and_then(|_| self.watched_type(watched));
        match (watched, ty.filter(|ty| ty.holds(&value))) {
            (Watched::Variable(variable), Some(_)) => self.write(variable, value),
            (Watched::TableCell(table, row, column), Some(ty)) => {
                self.tables[table.index()].columns[column.index()].set(ty.bank(), row, value);
                Ok(())
            }
            _ => fail!("{} cannot be set to that", self.watched_name(watched)),
        }
    }

    pub fn watched_name(&self, watched: Watched) -> String {
        match watched {
            Watched::Variable(variable) => self.variable_name(variable, None),
            Watched::TableCell(table, row, column) => {
                let named = self.tables[table.index()].row_names.get(row).cloned().flatten();
                let row = named.map_or(row.to_string(), |name| self.show(&Value::Text(name)));
                let tables = &self.catalog.tables;
                format!("{}[{row}].{}", tables.name(table), tables[table].columns.name(column))
            }
            Watched::State => "the state".into(),
        }
    }

    /// What has the same name here as `subject` has in a play of another version of the game.
    pub fn same_watched(&self, watched: Watched, other: &World) -> Option<Watched> {
        let (ours, theirs) = (&self.catalog, &other.catalog);
        let object = |id| self.object_named(&other.object_name(id));
        Some(match watched {
            Watched::Variable(variable) => {
                Watched::Variable(variable.carried(theirs, ours, object)?)
            }
            Watched::TableCell(table, row, column) => {
                let own = ours.tables.find(theirs.tables.name(table))?;
                let name = theirs.tables[table].columns.name(column);
                Watched::TableCell(own, row, ours.tables[own].columns.find(name)?)
            }
            Watched::State => Watched::State,
        })
    }
}

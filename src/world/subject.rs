//! What a debugger can show, change and ask the history of.

use super::{Variable, World};
use crate::base::{ColumnId, Id, Outcome, TableId, Type, Value, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Variable(Variable),
    Cell(TableId, usize, ColumnId),
    /// The game's state.
    State,
}

impl World {
    /// `None` if there is no such object or row now.
    pub fn read_subject(&self, subject: Subject) -> Option<Value> {
        match subject {
            Subject::Variable(variable) => self.read(variable).ok(),
            Subject::Cell(table, row, column) => {
                (row < self.tables[table.index()].rows()).then(|| self.cell(table, row, column))
            }
            Subject::State => self.catalog.states.names().nth(self.state.index()).map(Value::text),
        }
    }

    /// `None` if it cannot be set.
    pub fn subject_type(&self, subject: Subject) -> Option<Type> {
        let catalog = &self.catalog;
        match subject {
            Subject::Variable(Variable::Global(id)) => Some(catalog.globals[id].ty.clone()),
            Subject::Variable(Variable::Transform(_, property)) => Some(property.ty()),
            Subject::Variable(Variable::Field(owner, field)) if !catalog.is_mode(field) => {
                Some(catalog.kinds[self.objects.get(owner)?.kind].slot(field)?.ty.clone())
            }
            Subject::Cell(table, _, column) => Some(catalog.tables[table].columns[column].clone()),
            Subject::Variable(_) | Subject::State => None,
        }
    }

    pub fn write_subject(&mut self, subject: Subject, value: Value) -> Outcome {
        let ty = self.read_subject(subject).and_then(|_| self.subject_type(subject));
        match (subject, ty.filter(|ty| ty.holds(&value))) {
            (Subject::Variable(variable), Some(_)) => self.write(variable, value),
            (Subject::Cell(table, row, column), Some(ty)) => {
                self.tables[table.index()].columns[column.index()].set(ty.bank(), row, value);
                Ok(())
            }
            _ => fail!("{} cannot be set to that", self.subject_name(subject)),
        }
    }

    pub fn subject_name(&self, subject: Subject) -> String {
        match subject {
            Subject::Variable(variable) => self.variable_name(variable, None),
            Subject::Cell(table, row, column) => {
                let named = self.tables[table.index()].row_names.get(row).cloned().flatten();
                let row = named.map_or(row.to_string(), |name| self.show(&Value::Text(name)));
                let tables = &self.catalog.tables;
                format!("{}[{row}].{}", tables.name(table), tables[table].columns.name(column))
            }
            Subject::State => "the state".into(),
        }
    }

    /// What has the same name here as `subject` has in a play of another version of the game.
    pub fn same_subject(&self, subject: Subject, other: &World) -> Option<Subject> {
        let (ours, theirs) = (&self.catalog, &other.catalog);
        let object = |id| self.object_named(&other.object_name(id));
        Some(match subject {
            Subject::Variable(variable) => {
                Subject::Variable(variable.carried(theirs, ours, object)?)
            }
            Subject::Cell(table, row, column) => {
                let own = ours.tables.find(theirs.tables.name(table))?;
                let name = theirs.tables[table].columns.name(column);
                Subject::Cell(own, row, ours.tables[own].columns.find(name)?)
            }
            Subject::State => Subject::State,
        })
    }
}

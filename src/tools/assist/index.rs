//! Where every name is in a game and its scripts, even in the files that are half typed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::mend::Mended;
use super::{kind_of, text_of};
use crate::base::{Access, Diagnostics, Sources, Symbol, SymbolIndex, Use};
use crate::content::format::{Folder, ScriptFile, Snapshot, library, script_paths};
use crate::lang::check::index_script;
use crate::tools::diagram::Analysis;

/// By path, the files that had to be mended.
type Mends = BTreeMap<String, Mended>;

pub struct Index {
    /// Of the game with its files mended.
    pub analysis: Arc<Analysis>,
    mends: Mends,
    /// Made when it is first needed, since few questions are about scripts.
    scripts: OnceLock<(Sources, SymbolIndex, Mends)>,
}

/// A name, where it is written in one of the game's own files.
pub struct Mention {
    pub symbol: Symbol,
    pub access: Access,
    pub path: String,
    pub range: Range<usize>,
    /// For a variable of an object: its component or its kind, if that is known.
    pub(super) holder: Option<Symbol>,
}

fn mend(folder: &dyn Folder, path: &str) -> Option<(String, Mended)> {
    let text = text_of(path, &folder.read(path).ok()?);
    let mended = Mended::new(&text, None);
    (mended.text != text).then(|| (path.into(), mended))
}

fn with_mends<'a>(folder: &'a dyn Folder, mends: &Mends) -> Snapshot<'a> {
    let mut files = Snapshot::new(folder);
    mends.iter().for_each(|(path, mended)| files.replace(path, mended.text.clone().into()));
    files
}

impl Index {
    /// `checked` is the analysis of `folder`. It serves as it is unless a file is not JSON.
    pub fn new(checked: &Arc<Analysis>, folder: &dyn Folder) -> Self {
        let mends = Self::mends(checked, folder);
        let analysis = match mends.is_empty() {
            true => checked.clone(),
            false => Analysis::of(&with_mends(folder, &mends)).into(),
        };
        Self { analysis, mends, scripts: OnceLock::new() }
    }

    /// Whether making the index takes a second check.
    pub fn takes_check(checked: &Analysis, folder: &dyn Folder) -> bool {
        !Self::mends(checked, folder).is_empty()
    }

    fn mends(checked: &Analysis, folder: &dyn Folder) -> Mends {
        let errors = checked.problems().iter().filter(|problem| problem.is_error());
        let paths: BTreeSet<&str> = errors.map(|error| &*error.path).collect();
        paths
            .into_iter()
            .filter(|path| kind_of(path).is_some())
            .filter_map(|path| mend(folder, path))
            .collect()
    }

    fn scripts(&self, folder: &dyn Folder) -> &(Sources, SymbolIndex, Mends) {
        self.scripts.get_or_init(|| {
            let paths = script_paths(folder).unwrap_or_default();
            let mends: Mends = paths.iter().filter_map(|path| mend(folder, path)).collect();
            let files = with_mends(folder, &mends);
            let (mut sources, mut quiet) = (self.analysis.sources.clone(), Diagnostics::indexing());
            for path in paths {
                if let Some(script) = ScriptFile::read_for_names(
                    path.clone(),
                    files.read(&path),
                    &mut sources,
                    &mut quiet,
                ) {
                    index_script(&script, self.analysis.vocabulary(), &sources, &mut quiet);
                }
            }
            (sources, quiet.symbols.finish(), mends)
        })
    }

    /// The uses that pass a test, which is given their paths too. `scripts` is the folder, if those count.
    pub fn mentions(
        &self,
        scripts: Option<&dyn Folder>,
        test: impl Fn(&Use, &str) -> bool,
    ) -> Vec<Mention> {
        let in_game = (&self.analysis.sources, &self.analysis.symbols, &self.mends);
        let in_scripts = scripts.map(|folder| self.scripts(folder)).map(|it| (&it.0, &it.1, &it.2));
        let mut mentions = Vec::new();
        for (sources, symbols, mends) in [in_game].into_iter().chain(in_scripts) {
            for used in &symbols.uses {
                let (path, range) = (&sources.file(used.span.file).path, used.span.range());
                if test(used, path) && !library::has_path(path) {
                    mentions.push(Mention {
                        symbol: used.symbol.clone(),
                        access: used.access,
                        path: path.trim_start_matches("./").into(),
                        range: mends
                            .get(path)
                            .map_or(range.clone(), |mended| mended.original(range)),
                        holder: symbols.holders.get(&used.span).cloned(),
                    });
                }
            }
        }
        mentions
    }

    /// Where a name is declared. An object's variable may be declared by several components.
    pub fn declarations(&self, symbol: &Symbol) -> Vec<Mention> {
        self.mentions(None, |used, _| used.access == Access::Declare && used.symbol == *symbol)
    }
}

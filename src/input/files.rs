//! Files, folders and standard input, told apart by their content.

#[cfg(feature = "suite")]
use super::document::opened::{self, Role};
use super::document::wrapping::stretches;
use crate::trace::{Observed, Record, begins_trace};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::document::diagnostic::misspelling;
use super::document::yaml::{self, Node};
use super::manifest::bundle::needs_building;
use super::scenario::keys;
use super::{BUILT_IN, Diagnostic, Diagnostics, ErrorKind, built_in, nearest};
use crate::spec::{Origin, Source, limits, pattern};

pub enum Input {
    Files(Files),
    /// With its name.
    Trace(String, Box<dyn BufRead>),
    /// What `kubectl get pods -w -o json` printed.
    Watch(Observed, Vec<Record>),
    /// Text with rows of `kubectl get pods`: each input with its name.
    Rows(Vec<(String, Box<dyn BufRead>)>),
}

/// Parsed documents that have yet to be made into a scenario.
#[derive(Clone, Default)]
pub struct Files {
    /// With the folder that its paths are relative to.
    pub(super) scenario: Option<(Node, PathBuf)>,
    pub(super) manifests: Vec<Node>,
    /// Those found in folders, which count only where no scenario lists its own.
    pub(super) beside: Vec<Node>,
    /// `--manifests`.
    pub(super) replacement: Option<Vec<Node>>,
    pub(super) log: Diagnostics,
    bytes: u64,
    counts: yaml::Counts,
}

enum Content {
    /// With its name.
    Text(String, Vec<u8>),
    Trace(Box<dyn BufRead>),
    Rows(Box<dyn BufRead>),
}

/// Rows of pods are looked for in this much of a file.
const HEAD_BYTES: u64 = 16 << 10;

/// Whether it has a row of `kubectl get pods`, and nothing of a manifest or a scenario.
fn has_rows(head: &[u8]) -> bool {
    pattern!(ROW, r"\b\d+/\d+\W[^A-Z\r\n]*[A-Z][\w:/]*\W[^\r\n]*\d");
    pattern!(
        KEY,
        r#"(?m)^\W*(?:manifests|staticPods|apps|description|duration|expect|actions)"?:"#
    );
    let head = String::from_utf8_lossy(head);
    let is_manifest = ["apiVersion", "kind:", "\"kind\""]
        .iter()
        .any(|key| head.contains(key));
    !is_manifest && !KEY.is_match(&head) && ROW.is_match(&head)
}

/// For kubectl's output where a manifest, a scenario or a history is wanted.
pub fn not_a_manifest(name: &str) -> Diagnostic {
    let word = if name == "<stdin>" { "-" } else { name };
    let message = format!("{name} is what kubectl printed of a pod, not a manifest or a scenario");
    Diagnostic::error(message).help(format!("`podsim diagnose {word}` reads it"))
}

/// The YAML and JSON files in a folder, by name, and its subfolders.
pub fn yaml_files(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Diagnostic> {
    let entries = folder.read_dir().and_then(|entries| {
        entries
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<_>>>()
    });
    let mut paths = entries.map_err(|error| cannot_read(folder, &error))?;
    paths.retain(|path| {
        !path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    });
    paths.sort();
    let (folders, mut files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
    files.retain(|path| {
        path.extension().is_some_and(|ending| {
            ["yaml", "yml", "json"]
                .iter()
                .any(|known| ending.eq_ignore_ascii_case(known))
        })
    });
    Ok((files, folders))
}

/// The same in a folder and all its subfolders, of which each is read once however links lead to it.
pub fn yaml_files_below(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        if seen.insert(
            folder
                .canonicalize()
                .map_err(|error| cannot_read(&folder, &error))?,
        ) {
            let (own, subfolders) = yaml_files(&folder)?;
            files.extend(own);
            folders.extend(subfolders.into_iter().rev());
        }
    }
    Ok(files)
}

/// Opens an input, which no output may then replace.
pub fn open_text(path: &Path) -> io::Result<impl BufRead + use<>> {
    #[cfg(feature = "suite")]
    opened::note(path, Role::Input);
    decode(path)
}

#[cfg(feature = "suite")]
pub fn open_golden(path: &Path) -> io::Result<impl BufRead + use<>> {
    opened::note(path, Role::Golden);
    decode(path)
}

/// A file or `-` as UTF-8, whatever byte-order mark it has.
fn decode(path: &Path) -> io::Result<impl BufRead + use<>> {
    // This also keeps the decoder's tables out of the playground's download.
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        let problem = "a page has no files; paste its text here, after a line with `---`";
        return Err(io::Error::new(io::ErrorKind::Unsupported, problem));
    }
    let raw: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    Ok(BufReader::new(
        DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .utf8_passthru(true)
            .build(raw),
    ))
}

/// What messages call a file or `-`.
pub fn name_of_input(path: &Path) -> String {
    if path == Path::new("-") {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Diagnostic {
    let folder = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    let siblings = folder
        .unwrap_or(Path::new("."))
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let mut names: Vec<String> = siblings
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    names.sort();
    if folder.is_none() && path.extension().is_none() {
        names.splice(..0, BUILT_IN.iter().map(|scenario| scenario.0.to_owned()));
    }
    let near = nearest(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        names.iter().map(String::as_str),
    );
    let help = near
        .filter(|_| error.kind() == io::ErrorKind::NotFound)
        .map(|near| format!("did you mean `{}`?", path.with_file_name(near).display()));
    Diagnostic::error(format!("cannot read {}: {error}", path.display()))
        .help(help)
        .of_kind(ErrorKind::Unreadable)
}

/// Reads up to the end of the first line that is not blank, and returns that line.
fn read_first_line(mut reader: impl BufRead, bytes: &mut Vec<u8>) -> io::Result<&[u8]> {
    loop {
        let start = bytes.len();
        if reader.read_until(b'\n', bytes)? == 0 || !bytes[start..].trim_ascii().is_empty() {
            return Ok(&bytes[start..]);
        }
    }
}

/// Whether it begins with two JSON values, as a watch prints them.
fn is_watch(bytes: &[u8]) -> bool {
    let values = serde_json::Deserializer::from_slice(bytes).into_iter::<serde::de::IgnoredAny>();
    bytes.trim_ascii_start().starts_with(b"{") && values.take(2).filter(Result::is_ok).count() == 2
}

/// The error for what `describe`, `get pods` or `get events` printed.
fn printed_by_kubectl(source: &Source) -> Option<Diagnostic> {
    // A container's state, a row of events, or a row of pods.
    pattern!(
        LINE,
        r"(?m)State:\s+(?:Running|Waiting|Terminated)|\b(?:Normal|Warning) +[A-Z][A-Za-z]+  |^\S+(?: +\S+)? +\d+/\d+ +[A-Z][\w:/]* +\d+"
    );
    let has_pods = !source.text.contains("apiVersion") && LINE.is_match(&source.text);
    has_pods.then(|| not_a_manifest(&source.name))
}

pub fn is_scenario(node: &Node) -> bool {
    let is_ours = |(key, _): &(Node, Node)| {
        misspelling(
            key.text().unwrap_or_default(),
            keys::SCENARIO.iter().map(|key| key.name),
        )
        .is_some()
    };
    node.get("kind").is_none()
        && node.get("apiVersion").is_none()
        && node.entries().iter().any(is_ours)
}

impl Input {
    /// Each word is a file, a folder, `-`, or the name of a built-in scenario. `as_watch` gives the
    /// records of streams of JSON and the documents beside them, if they are a watch of pods.
    pub fn open(
        words: &[PathBuf],
        as_watch: impl Fn(&[Source], &[Node]) -> Result<Option<(Observed, Vec<Record>)>, Diagnostic>,
    ) -> Result<Input, Diagnostic> {
        let mut files = Files::default();
        let mut streams = Vec::new();
        for path in words {
            match path.to_str().and_then(built_in).filter(|_| !path.is_file()) {
                Some(text) if !path.is_dir() || yaml_files(path)?.0.is_empty() => {
                    files.add_text(&path.to_string_lossy(), text)?
                }
                _ if path.is_dir() => files.add_folder(path)?,
                _ => match files.read(path)? {
                    Content::Text(name, bytes) if is_watch(&bytes) => {
                        streams.push((name, bytes, path))
                    }
                    Content::Text(name, bytes) => {
                        let documents = files.parse(&name, bytes)?;
                        files.add(documents, path, false)?;
                    }
                    Content::Rows(first) if *path == words[0] => {
                        let mut all = vec![(name_of_input(path), first)];
                        for other in &words[1..] {
                            let text =
                                open_text(other).map_err(|error| cannot_read(other, &error))?;
                            all.push((name_of_input(other), Box::new(text)));
                        }
                        return Ok(Input::Rows(all));
                    }
                    Content::Rows(_) => return Err(not_a_manifest(&name_of_input(path))),
                    Content::Trace(reader) if words.len() == 1 => {
                        return Ok(Input::Trace(path.display().to_string(), reader));
                    }
                    Content::Trace(_) => {
                        return Err(Diagnostic::error(format!(
                            "{} is a trace, which goes with no other input",
                            path.display()
                        )));
                    }
                },
            }
        }
        let source = |(name, bytes, _): &(String, Vec<u8>, _)| Source {
            name: name.clone(),
            text: String::from_utf8_lossy(bytes).into_owned(),
        };
        if !streams.is_empty()
            && let Some((observed, records)) = as_watch(
                &streams.iter().map(source).collect::<Vec<_>>(),
                &files.manifests,
            )?
        {
            return Ok(Input::Watch(observed, records));
        }
        for (name, bytes, path) in streams {
            let documents = files.parse(&name, bytes)?;
            files.add(documents, path, false)?;
        }
        Ok(Input::Files(files))
    }
}

impl Files {
    /// Paths in the text are relative to the working folder.
    pub fn add_text(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let documents = self.parse(name, text.into())?;
        self.add(documents, Path::new(""), false)
    }

    /// The documents of a file, whatever they are.
    pub fn documents(name: &str, text: &str) -> Result<Vec<Node>, Diagnostic> {
        Files::default().parse(name, text.into())
    }

    pub fn of_manifest(document: Node) -> Files {
        Files {
            manifests: vec![document],
            ..Files::default()
        }
    }

    pub fn has_scenario(&self) -> bool {
        self.scenario.is_some()
    }

    pub fn replace_manifests(&mut self, paths: &[PathBuf]) -> Result<(), Diagnostic> {
        for path in paths {
            let documents = self.manifests_at(path)?;
            self.replacement.get_or_insert_default().extend(documents);
        }
        Ok(())
    }

    /// Its manifests, to stand in for those of a scenario that is yet to be added.
    pub fn as_replacement(&self) -> Files {
        Files {
            replacement: Some([&self.beside[..], &self.manifests].concat()),
            ..Files::default()
        }
    }

    /// Standard input can be read only once, however many scenarios its manifests are for.
    #[cfg(feature = "suite")]
    pub fn share_replacement(&mut self, from: &Files) {
        self.replacement.clone_from(&from.replacement);
        self.log.extend(&from.log);
    }

    /// The documents of a file, or the manifests in a folder.
    pub(super) fn manifests_at(&mut self, path: &Path) -> Result<Vec<Node>, Diagnostic> {
        if path.is_dir() {
            let mut manifests = Vec::new();
            for file in yaml_files_below(path)? {
                let mut documents = self.documents_in_folder(&file)?;
                documents.retain(|document| !is_scenario(document));
                manifests.extend(documents);
            }
            return Ok(manifests);
        }
        match self.read(path)? {
            Content::Text(name, bytes) => self.parse(&name, bytes),
            Content::Rows(_) => Err(not_a_manifest(&name_of_input(path))),
            Content::Trace(_) => Err(Diagnostic::error(format!(
                "{} is a trace, not a manifest",
                path.display()
            ))),
        }
    }

    /// A scenario in a subfolder is one of a suite, and not the folder's own.
    fn add_folder(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        for path in yaml_files_below(folder)? {
            let mut documents = self.documents_in_folder(&path)?;
            documents.retain(|document| !is_scenario(document) || path.parent() == Some(folder));
            self.add(documents, &path, true)?;
        }
        Ok(())
    }

    /// Nobody has named this file, so what is neither a manifest nor a scenario is passed over.
    fn documents_in_folder(&mut self, path: &Path) -> Result<Vec<Node>, Diagnostic> {
        let Content::Text(name, bytes) = self.read(path)? else {
            return Ok(Vec::new());
        };
        let is_manifest = |document: &Node| {
            ["kind", "apiVersion", "spec"]
                .iter()
                .any(|key| document.get(key).is_some())
                || document
                    .items()
                    .iter()
                    .any(|item| item.get("apiVersion").is_some())
        };
        let mut documents = self.parse(&name, bytes)?;
        for other in documents.extract_if(.., |it| {
            !is_manifest(it) && !is_scenario(it) && !needs_building(it)
        }) {
            self.log.add(Diagnostic::note(format!(
                "passed over {}, which is no manifest",
                other.origin
            )));
        }
        Ok(documents)
    }

    fn add(
        &mut self,
        documents: Vec<Node>,
        path: &Path,
        in_folder: bool,
    ) -> Result<(), Diagnostic> {
        for document in documents {
            if is_scenario(&document) {
                if let Some((first, _)) = &self.scenario {
                    let help = format!(
                        "the first is at {}; run one at a time, or all with `podsim test`",
                        first.origin
                    );
                    return Err(Diagnostic::error("this is a second scenario")
                        .at(&document.origin)
                        .help(help));
                }
                self.scenario = Some((
                    document,
                    path.parent().map(Path::to_owned).unwrap_or_default(),
                ));
            } else if in_folder {
                self.beside.push(document);
            } else {
                self.manifests.push(document);
            }
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> Result<Content, Diagnostic> {
        let failed = |error: io::Error| cannot_read(path, &error);
        let name = name_of_input(path);
        let mut reader = open_text(path).map_err(failed)?;
        let (mut bytes, room) = (
            Vec::new(),
            (limits::INPUT_BYTES + 1).saturating_sub(self.bytes),
        );
        let first_line = read_first_line(reader.by_ref().take(room), &mut bytes).map_err(failed)?;
        if begins_trace(first_line) {
            return Ok(Content::Trace(Box::new(Cursor::new(bytes).chain(reader))));
        }
        let mut head = reader
            .by_ref()
            .take(HEAD_BYTES.min(room - bytes.len() as u64));
        head.read_to_end(&mut bytes).map_err(failed)?;
        if has_rows(&bytes[..bytes.len().min(HEAD_BYTES as usize)]) {
            return Ok(Content::Rows(Box::new(Cursor::new(bytes).chain(reader))));
        }
        reader
            .take(room - bytes.len() as u64)
            .read_to_end(&mut bytes)
            .map_err(failed)?;
        Ok(Content::Text(name, bytes))
    }

    fn parse(&mut self, name: &str, bytes: Vec<u8>) -> Result<Vec<Node>, Diagnostic> {
        self.bytes += bytes.len() as u64;
        if self.bytes > limits::INPUT_BYTES {
            let message = format!(
                "{name} takes the input past the limit of {} MiB",
                limits::INPUT_BYTES >> 20
            );
            return Err(Diagnostic::error(message)
                .of_kind(ErrorKind::Limit)
                .help("give podsim only the workloads and Services".to_owned()));
        }
        let text = String::from_utf8(bytes).map_err(|error| {
            let start = error.utf8_error().valid_up_to();
            let line = 1 + error.as_bytes()[..start]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count() as u32;
            let source = Arc::new(Source {
                name: name.to_owned(),
                text: String::from_utf8_lossy(error.as_bytes()).into_owned(),
            });
            let origin = Origin {
                source,
                start: start as u32,
                end: start as u32,
                line,
            };
            Diagnostic::error("this file is not UTF-8")
                .at(&origin)
                .help("save it as UTF-8".to_owned())
        })?;
        let source = Arc::new(Source {
            name: name.to_owned(),
            text,
        });
        let parsed = stretches(&source).and_then(|stretches| {
            yaml::parse_stretches(&source, stretches, &mut self.counts, &self.log)
        });
        let is_ours = |document: &Node| document.get("kind").is_some() || is_scenario(document);
        if !parsed
            .as_ref()
            .is_ok_and(|documents| documents.iter().any(is_ours))
            && let Some(error) = printed_by_kubectl(&source)
        {
            return Err(error);
        }
        parsed
    }
}

//! Every question that loading asks of the file system, with a record of the answers.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, fs};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Question {
    /// A file's content, and one byte more if it is longer than this.
    Bytes(u64),
    /// The names in a folder, sorted, without hidden ones, and each ended by a NUL.
    Names,
    /// Whether anything is there, even a broken link.
    Presence,
    /// [`FOLDER`] for a folder, and nothing for anything else.
    Kind,
    /// The path without links.
    RealPath,
}

const FOLDER: &[u8] = b"folder";

impl Question {
    fn ask(self, path: &Path) -> io::Result<Vec<u8>> {
        match self {
            Self::Bytes(limit) => {
                let metadata = fs::metadata(path)?;
                // Opening a pipe would wait for ever.
                if !metadata.is_file() {
                    return Err(io::Error::other("it is not a file"));
                }
                let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize + 1);
                fs::File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
            Self::Names => {
                let names = fs::read_dir(path)?.map(|entry| Ok(format!("{}\0", entry?.file_name().display())));
                let mut names: Vec<String> = names.collect::<io::Result<_>>()?;
                names.retain(|name| !name.starts_with('.'));
                names.sort_unstable();
                Ok(names.concat().into())
            }
            Self::Presence => path.symlink_metadata().map(|_| Vec::new()),
            Self::Kind => Ok(if fs::metadata(path)?.is_dir() { FOLDER.into() } else { Vec::new() }),
            Self::RealPath => Ok(path.canonicalize()?.into_os_string().into_encoded_bytes()),
        }
    }

    pub fn code(self) -> u64 {
        match self {
            Self::Names => 0,
            Self::Presence => 1,
            Self::Kind => 2,
            Self::RealPath => 3,
            Self::Bytes(limit) => 4 + limit,
        }
    }

    pub fn from_code(code: u64) -> Self {
        match code {
            0 => Self::Names,
            1 => Self::Presence,
            2 => Self::Kind,
            3 => Self::RealPath,
            _ => Self::Bytes(code - 4),
        }
    }
}

/// A question, and what it got. `None` is an error.
pub(crate) struct Observation {
    pub question: Question,
    pub path: PathBuf,
    pub answer: Option<Vec<u8>>,
}

/// Whether `question` still gets `answer`.
pub(crate) fn still_holds(question: Question, path: &Path, answer: Option<&[u8]>) -> bool {
    question.ask(path).ok().as_deref() == answer
}

/// The file system. Its clones share one record, if it keeps one.
#[derive(Clone, Default)]
pub(crate) struct Disk(Option<Arc<Mutex<Vec<Observation>>>>);

impl Disk {
    pub fn recording() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn take_record(&self) -> Vec<Observation> {
        let take = |record: &Arc<Mutex<_>>| std::mem::take(&mut *record.lock().unwrap_or_else(PoisonError::into_inner));
        self.0.as_ref().map(take).unwrap_or_default()
    }

    fn note(&self, question: Question, path: &Path, answer: Option<&[u8]>) {
        if let Some(record) = &self.0 {
            let observation = Observation { question, path: path.into(), answer: answer.map(Into::into) };
            record.lock().unwrap_or_else(PoisonError::into_inner).push(observation);
        }
    }

    fn ask(&self, question: Question, path: &Path) -> io::Result<Vec<u8>> {
        let answer = question.ask(path);
        self.note(question, path, answer.as_deref().ok());
        answer
    }

    pub fn bytes(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.ask(Question::Bytes(limit), path)
    }

    pub fn names(&self, path: &Path) -> io::Result<Vec<String>> {
        let names = self.ask(Question::Names, path)?;
        Ok(String::from_utf8_lossy(&names).split_terminator('\0').map(Into::into).collect())
    }

    pub fn is_taken(&self, path: &Path) -> bool {
        !self.ask(Question::Presence, path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    /// Fails if nothing is there.
    pub fn is_folder(&self, path: &Path) -> io::Result<bool> {
        Ok(self.ask(Question::Kind, path)? == FOLDER)
    }

    pub fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let real = path.canonicalize();
        self.note(Question::RealPath, path, real.as_ref().ok().map(|real| real.as_os_str().as_encoded_bytes()));
        real
    }
}

impl fmt::Debug for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Disk").finish_non_exhaustive()
    }
}

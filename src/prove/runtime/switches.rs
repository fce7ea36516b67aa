// The switches that `hookbin prove` adds, as a module, to a file in its private copy. Any edition compiles them.

extern crate std;

use self::std::cell::RefCell;
use self::std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use self::std::io::Write;
use self::std::prelude::v1::{Option, Result, String, Vec};
use self::std::{env, fs, path, thread, time};

const FOLDER: &str = "@FOLDER@";

std::thread_local! {
    static ANSWERS: RefCell<BTreeMap<u32, bool>> = const { RefCell::new(BTreeMap::new()) };
}

pub fn on(id: u32) -> bool {
    ANSWERS.try_with(|answers| *answers.borrow_mut().entry(id).or_insert_with(|| first_time(id))).unwrap_or(false)
}

/// With no switch named, each notes which test reaches it.
fn first_time(id: u32) -> bool {
    let (name, is_on) = match env::var("HOOKBIN_BREAK") {
        Ok(broken) if broken.contains(&std::format!(",{id},", id = id)) => (std::format!("broke-{id}", id = id), true),
        Ok(_) => return false,
        Err(_) => (String::from("trace"), false),
    };
    let (program, folder) = (env::current_exe().unwrap_or_default(), env::current_dir().unwrap_or_default());
    let line = std::format!(
        "{}\t{}\t{}\t{}\n",
        id,
        program.display(),
        folder.display(),
        thread::current().name().unwrap_or("")
    );
    let file = fs::OpenOptions::new().create(true).append(true).open(path::Path::new(FOLDER).join(name));
    let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
    is_on
}

/// A value that has no other counts as not reached, so that another breakage is tried.
pub fn wrong<T: Wrong>(id: u32, value: T) -> T {
    if value.has_other() && on(id) { value.other() } else { value }
}

pub fn wrong_inside<T: Wrong>(id: u32, value: Option<T>) -> Option<T> {
    value.map(|inner| wrong(id, inner))
}

/// A type that can give another value, so that only a test that looks at it fails.
pub trait Wrong: Sized {
    fn has_other(&self) -> bool {
        true
    }

    fn other(self) -> Self;
}

macro_rules! other {
    ($($kind:ty),+ => |$value:ident| $other:expr) => {
        $(impl Wrong for $kind {
            fn other(self) -> Self {
                let $value = self;
                $other
            }
        })+
    };
}

other!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => |number| number.wrapping_add(101));
other!(f32, f64 => |number| number * 2.0 + 101.0);
other!(bool => |answer| !answer);
other!(char => |letter| if letter == '?' { '!' } else { '?' });
other!(&str => |_text| "wrong");
other!(String, path::PathBuf => |_text| Self::from("wrong"));
other!(time::Duration => |time| time / 101);

macro_rules! emptied {
    ($($kind:ident<$($part:ident),+>),+) => {
        $(impl<$($part),+> Wrong for $kind<$($part),+> {
            fn has_other(&self) -> bool {
                !self.is_empty()
            }

            fn other(self) -> Self {
                Self::new()
            }
        })+
    };
}

emptied!(Vec<T>, BTreeSet<T>, HashSet<T>, BTreeMap<K, V>, HashMap<K, V>);

impl<T> Wrong for Option<T> {
    fn has_other(&self) -> bool {
        self.is_some()
    }

    fn other(self) -> Self {
        None
    }
}

impl<T: Wrong, E> Wrong for Result<T, E> {
    fn has_other(&self) -> bool {
        self.as_ref().is_ok_and(T::has_other)
    }

    fn other(self) -> Self {
        self.map(T::other)
    }
}

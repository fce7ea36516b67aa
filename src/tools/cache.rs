//! What was worked out for one question, kept for the next.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub struct Cache<Answer>(RefCell<FxHashMap<String, Rc<Answer>>>);

impl<Answer> Cache<Answer> {
    pub fn get(&self, question: &str, work_out: impl FnOnce() -> Answer) -> Rc<Answer> {
        if let Some(known) = self.0.borrow().get(question) {
            return Rc::clone(known);
        }
        let answer = Rc::new(work_out());
        self.0.borrow_mut().insert(question.to_owned(), Rc::clone(&answer));
        answer
    }
}

use super::*;

#[test]
#[ignore = "needs Go"]
fn each_piece_gets_its_own_proof() {
    let old = "package book\n\nfunc Pages(rows int) int {\n\treturn rows / 10\n}\n";
    let source = r#"package book

import (
	"errors"
	"log"
	"strconv"
)

const limit = 2 // caught

type Page struct{ number int }

func Pages(rows int) int {
	return (rows + 9) / 10 // caught
}

func Open(number int) *Page {
	return &Page{number} // missed
}

func Mean(texts []string) (float64, error) {
	if len(texts) > limit { // caught
		return 0, errors.New("too many") // caught
	}
	var sum float64
	sum = 0 // missed
	for _, text := range texts { // caught
		number, err := strconv.Atoi(text) // caught
		if err != nil { // caught
			return 0, err // unreached
		}
		log.Println(number)
		sum += float64(number) // caught
	}
	return sum / float64(len(texts)), nil // caught
}
"#;
    let tests = r#"package book

import "testing"

func TestPartial(t *testing.T) {
	if Pages(21) != 3 {
		t.Fail()
	}
}

func TestNone(t *testing.T) {
	if Pages(0) != 0 {
		t.Fail()
	}
}

func TestMean(t *testing.T) {
	t.Run("two", func(t *testing.T) {
		if mean, err := Mean([]string{"1", "2"}); mean != 1.5 || err != nil || Open(1) == nil {
			t.Fail()
		}
	})
	if _, err := Mean([]string{"1", "2", "3"}); err == nil {
		t.Fail()
	}
}
"#;
    let project = Project::repository(&[("go.mod", "module shelf\n\ngo 1.16\n"), ("book/book.go", old)]);
    let project = project.with_program("go").with_env("GOCACHE", runners().join("go-cache"));
    let answer = prove(&project, &[("book/book.go", source), ("book/book_test.go", tests)], &[]);
    assert_eq!(new_tests(&answer), ["TestPartial fails", "TestNone passes", "TestMean fails"]);
}

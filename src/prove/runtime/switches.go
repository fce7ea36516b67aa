// The switches that `hookbin prove` adds to a package in its private copy.
// The imports have other names, since the package may declare the usual ones.

package switches

import (
	hookbinErrors "errors"
	hookbinFmt "fmt"
	hookbinOS "os"
	hookbinReflect "reflect"
	hookbinRegexp "regexp"
	hookbinDebug "runtime/debug"
	hookbinStrings "strings"
	hookbinSync "sync"
	hookbinUnsafe "unsafe"
)

const hookbinFolder = "@FOLDER@"

var (
	// With none named, each switch notes which test reaches it.
	hookbinBroken, hookbinIsBreaking = hookbinOS.LookupEnv("HOOKBIN_BREAK")
	hookbinHome, _                   = hookbinOS.Getwd()
	hookbinTest                      = hookbinRegexp.MustCompile(`\.((?:Test|Example|Fuzz)\w*)[(.]`)
	hookbinLock                      hookbinSync.Mutex
	hookbinCounts                    = map[int]int{}
	hookbinAnswers                   = map[int]bool{}
)

func hookbinOn(id int) bool {
	hookbinLock.Lock()
	defer hookbinLock.Unlock()
	hookbinCounts[id]++
	// Reading the stack is slow, so a busy switch does it ever less often.
	if count := hookbinCounts[id]; !hookbinIsBreaking && (count < 100 || count&(count-1) == 0) {
		hookbinTrace(id)
	} else if count == 1 && hookbinStrings.Contains(hookbinBroken, hookbinFmt.Sprintf(",%d,", id)) {
		hookbinAnswers[id] = true
		hookbinNote(hookbinFmt.Sprint("broke-", id), "")
	}
	return hookbinAnswers[id]
}

// hookbinTrace keeps the test program too, which `go test` is about to remove.
func hookbinTrace(id int) {
	program, _ := hookbinOS.Executable()
	kept := hookbinFmt.Sprintf("%s/%d.test", hookbinFolder, hookbinOS.Getpid())
	if _, err := hookbinOS.Stat(kept); err != nil && hookbinStrings.HasSuffix(program, ".test") {
		content, _ := hookbinOS.ReadFile(program)
		_ = hookbinOS.WriteFile(kept, content, 0o700)
	}
	test := ""
	if found := hookbinTest.FindSubmatch(hookbinDebug.Stack()); found != nil {
		test = string(found[1])
	}
	hookbinNote("trace", hookbinFmt.Sprintf("%d\t%s\t%s\t%s\n", id, kept, hookbinHome, test))
}

func hookbinNote(name, line string) {
	flags := hookbinOS.O_WRONLY | hookbinOS.O_CREATE | hookbinOS.O_APPEND
	if file, err := hookbinOS.OpenFile(hookbinFolder+"/"+name, flags, 0o600); err == nil {
		_, _ = file.WriteString(line)
		_ = file.Close()
	}
}

// A value that has no other counts as not reached, so that another breakage is tried.
func hookbinWrong[T any](id int, value T) T {
	if place := hookbinReflect.ValueOf(&value).Elem(); hookbinHasOther(place) && hookbinOn(id) {
		hookbinChange(place, 3)
	}
	return value
}

func hookbinHasOther(value hookbinReflect.Value) bool {
	switch value.Kind() {
	case hookbinReflect.Interface:
		return !value.IsNil() || value.Type().String() == "error"
	case hookbinReflect.Pointer, hookbinReflect.Func, hookbinReflect.Chan:
		return !value.IsNil()
	case hookbinReflect.Map, hookbinReflect.Array:
		return value.Len() > 0
	case hookbinReflect.Struct:
		return !value.IsZero()
	}
	return true
}

// hookbinChange sets another value of the same type, so that only a test that looks at it fails.
func hookbinChange(value hookbinReflect.Value, depth int) {
	kind, of := value.Kind(), value.Type()
	switch {
	case kind == hookbinReflect.Bool:
		value.SetBool(!value.Bool())
	case value.CanInt():
		value.SetInt(value.Int() + 101)
	case value.CanUint():
		value.SetUint(value.Uint() + 101)
	case value.CanFloat():
		value.SetFloat(value.Float()*2 + 101)
	case kind == hookbinReflect.String:
		value.SetString("wrong")
	case depth == 0:
	case of.String() == "error" && value.IsNil():
		value.Set(hookbinReflect.ValueOf(hookbinErrors.New("wrong")))
	case kind == hookbinReflect.Slice:
		longer := hookbinReflect.MakeSlice(of, value.Len()+1, value.Len()+1)
		for at := hookbinReflect.Copy(longer, value); at >= 0; at-- {
			hookbinChange(longer.Index(at), 0)
		}
		value.Set(longer)
	case kind == hookbinReflect.Pointer && !value.IsNil():
		copied := hookbinReflect.New(of.Elem())
		copied.Elem().Set(value.Elem())
		hookbinChange(copied.Elem(), depth-1)
		value.Set(copied)
	case kind == hookbinReflect.Struct:
		for at := 0; at < value.NumField(); at++ {
			field := value.Field(at)
			hookbinChange(hookbinReflect.NewAt(field.Type(), hookbinUnsafe.Pointer(field.UnsafeAddr())).Elem(), depth-1)
		}
	default:
		value.Set(hookbinReflect.Zero(of))
	}
}

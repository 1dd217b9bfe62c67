// Package shallnotprobe is the probe's part inside a test binary. An overlay adds it to the module.
package shallnotprobe

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"unsafe"
)

// What a function is to do.
const (
	AsAlways = iota
	Nothing
	SpoilResults
)

const deepest = 4

var (
	seen, _   = os.OpenFile(os.Getenv("SHALLNOT_SEEN"), os.O_WRONLY|os.O_APPEND, 0)
	mutation  = os.Getenv("SHALLNOT_MUTATION")
	mutant, _ = strconv.Atoi(os.Getenv("SHALLNOT_MUTANT"))
	entered   sync.Map
	effect    sync.Once
	errorType = reflect.TypeOf((*error)(nil)).Elem()
)

// Enter is called first in each function of the product.
func Enter(key int) int {
	if mutation == "" {
		if _, known := entered.Load(key); !known {
			trace(key)
		}
		return AsAlways
	}
	if key != mutant {
		return AsAlways
	}
	if mutation == "skip" {
		report("", "")
		return Nothing
	}
	return SpoilResults
}

// trace notes how deep a call lies. What runs before the tests belongs to none of them.
func trace(key int) {
	callers := make([]uintptr, 200)
	frames := runtime.CallersFrames(callers[:runtime.Callers(4, callers)])
	depth, isOfATest := 0, true
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		isOfATest = isOfATest && frame.Function != "runtime.main"
		if !strings.HasSuffix(frame.File, "_test.go") && !strings.HasPrefix(frame.Function, "testing.") {
			depth++
		}
	}
	if isOfATest {
		entered.Store(key, true)
		write(map[string]int{"key": key, "depth": depth})
	}
}

// Spoil changes the results that these point to. It takes an error away, and makes one only if asked to reshape.
func Spoil(results ...interface{}) {
	for _, pointer := range results {
		result := reflect.ValueOf(pointer).Elem()
		right := shown(result)
		switch {
		case mutation == "empty":
			if result.IsZero() {
				continue
			}
			result.Set(reflect.Zero(result.Type()))
		case result.Type() != errorType:
			if !skew(result, 0) {
				continue
			}
		case !result.IsNil():
			result.Set(reflect.Zero(errorType))
		case mutation == "reshape":
			result.Set(reflect.ValueOf(errors.New("an error")))
		default:
			continue
		}
		report(shown(result), right)
	}
}

// skew gives a variable another value, and leaves alone what its old value points to.
func skew(value reflect.Value, depth int) bool {
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		value.SetBool(!value.Bool())
	case kind >= reflect.Int && kind <= reflect.Int64:
		value.SetInt(value.Int() + 1)
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		value.SetUint(value.Uint() + 1)
	case kind == reflect.Float32 || kind == reflect.Float64:
		value.SetFloat(value.Float() + 1)
	case kind == reflect.String:
		value.SetString(shifted(value.String()))
	default:
		return depth < deepest && skewInside(value, depth+1)
	}
	return true
}

func skewInside(value reflect.Value, depth int) (changed bool) {
	switch value.Kind() {
	case reflect.Struct:
		// The fields of a lock or a clock must stay sound.
		if from := value.Type().PkgPath(); strings.HasPrefix(from, "sync") || strings.HasPrefix(from, "internal/") || from == "os" {
			return false
		}
		for index := 0; index < value.NumField(); index++ {
			field := value.Field(index)
			changed = skew(reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem(), depth) || changed
		}
	case reflect.Array:
		changed = value.Len() > 0 && skew(value.Index(0), depth)
	case reflect.Ptr, reflect.Interface:
		if value.IsNil() {
			return false
		}
		inner, didChange := skewedCopy(value.Elem(), depth)
		if changed = didChange; changed && value.Kind() == reflect.Ptr {
			value.Set(inner.Addr().Convert(value.Type()))
		} else if changed {
			value.Set(inner)
		}
	case reflect.Slice:
		items, last := reflect.MakeSlice(value.Type(), 0, 0), reflect.Zero(value.Type().Elem())
		for index := 0; index < value.Len(); index++ {
			last, _ = skewedCopy(value.Index(index), depth)
			items = reflect.Append(items, last)
		}
		if changed = value.Len() > 0 || depth == 1; changed {
			value.Set(reflect.Append(items, last))
		}
	case reflect.Map:
		items := reflect.MakeMap(value.Type())
		for _, key := range value.MapKeys() {
			item, _ := skewedCopy(value.MapIndex(key), depth)
			items.SetMapIndex(key, item)
		}
		if changed = value.Len() > 0 || depth == 1; changed {
			items.SetMapIndex(reflect.Zero(value.Type().Key()), reflect.Zero(value.Type().Elem()))
			value.Set(items)
		}
	}
	return changed
}

func skewedCopy(value reflect.Value, depth int) (reflect.Value, bool) {
	variable := reflect.New(value.Type()).Elem()
	variable.Set(value)
	return variable, skew(variable, depth)
}

func shifted(text string) string {
	changed := strings.Map(func(letter rune) rune {
		for _, span := range []string{"az", "AZ", "09"} {
			if first, last := rune(span[0]), rune(span[1]); letter >= first && letter <= last {
				return first + (letter-first+1)%(last-first+1)
			}
		}
		return letter
	}, text)
	if changed == text {
		return text + "x"
	}
	return changed
}

// shown calls no method of a value, as that may be the broken function itself.
func shown(value reflect.Value) string {
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return fmt.Sprint(value.Bool())
	case kind >= reflect.Int && kind <= reflect.Int64:
		return fmt.Sprint(value.Int())
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		return fmt.Sprint(value.Uint())
	case kind == reflect.Float32 || kind == reflect.Float64:
		return fmt.Sprint(value.Float())
	case kind == reflect.String:
		return strconv.Quote(value.String())
	case value.IsZero() && kind != reflect.Struct && kind != reflect.Array:
		return "nil"
	}
	return "a value of type " + value.Type().String()
}

func report(wrong, right string) {
	if wrong == right && wrong != "" {
		wrong, right = "a changed "+strings.TrimPrefix(wrong, "a "), "the right one"
	}
	effect.Do(func() { write(map[string][]string{"effect": {wrong, right}}) })
}

func write(entry interface{}) {
	line, _ := json.Marshal(entry)
	seen.Write(append(line, '\n'))
}

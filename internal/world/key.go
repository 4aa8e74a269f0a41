package world

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"os"

	"hookcap/internal/environ"
)

// A Key makes the checksums by which a variable can be seen to have changed, though its
// value is never recorded. It stays beside its log. A nil Key makes none.
type Key []byte

const (
	keySize = 32
	sumSize = 4 // hex digits, so that even with the key many values fit a sum
)

func keyPath(log string) string { return log + ".key" }

// KeyOf returns the key of a log, or nil if it has none.
func KeyOf(log string) Key {
	if key := small(keyPath(log)); len(key) == keySize {
		return key
	}
	return nil
}

// MakeKey is like [KeyOf], but gives a key to a log that has none.
func MakeKey(log string) Key {
	if key := KeyOf(log); key != nil {
		return key
	}
	key := make(Key, keySize)
	_, _ = rand.Read(key) // it never fails
	// Only one of several hooks can make the file, and all use what they then read.
	if file, err := os.OpenFile(keyPath(log), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_, _ = file.Write(key)
		_ = file.Close()
	}
	return KeyOf(log)
}

// Sums returns the checksums of some variables of an environment, joined.
func (k Key) Sums(env, names []string) string {
	if k == nil {
		return ""
	}
	var sums, text []byte
	for _, name := range names {
		text = append(append(append(append(text[:0], k...), name...), '='), environ.Get(env, name)...)
		sum := sha256.Sum256(text)
		sums = hex.AppendEncode(sums, sum[:sumSize/2])
	}
	return string(sums)
}

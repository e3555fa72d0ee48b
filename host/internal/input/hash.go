package input

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/neurorule/nrhost/ruleset"
)

// digestValues adds values to a digest as they lie in memory, which is
// little-endian on every platform that nrhost is built for.
func digestValues[T float64 | int32](digest *xxhash.Digest, values []T) {
	if len(values) > 0 {
		_, _ = digest.Write(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0]))))
	}
}

// contentHash names typed content: the features, the target, and a digest of
// the values in each of their columns.
func contentHash(target ruleset.Target, features []ruleset.Feature, digests []uint64) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %x\n", target.Column, target.Classes, digests)
	for _, f := range features {
		fmt.Fprintf(hash, "%q %s %q\n", f.Column, f.Type, f.Values)
	}
	const shown = 8
	return hex.EncodeToString(hash.Sum(nil)[:shown])
}

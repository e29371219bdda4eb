// Command peer times go-xmssmt on one thread, and prints "SET/OPERATION MICROSECONDS" lines.
// The leaves are reserved beforehand, so that signing waits for no disk.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	xmssmt "github.com/bwesterb/go-xmssmt"
)

const signatures = 1000

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func measure(name string, count int, work func(message []byte, i int)) {
	start := time.Now()
	for i := range count {
		work(fmt.Appendf(nil, "%032d", i), i)
	}
	fmt.Println(name, time.Since(start).Seconds()*1e6/float64(count))
}

func measureSet(set, folder string) {
	context := xmssmt.NewContextFromName(set)
	context.Threads = 1
	var private *xmssmt.PrivateKey
	var public *xmssmt.PublicKey
	var err xmssmt.Error
	measure(set+"/keygen", 1, func([]byte, int) {
		private, public, err = context.GenerateKeyPair(filepath.Join(folder, set))
		check(err)
	})
	defer private.Close()
	check(private.BorrowExactly(signatures))

	signed := make([]*xmssmt.Signature, signatures)
	measure(set+"/sign", signatures, func(message []byte, i int) {
		signed[i], err = private.Sign(message)
		check(err)
	})
	measure(set+"/verify", signatures, func(message []byte, i int) {
		if valid, _ := public.Verify(signed[i], message); !valid {
			log.Fatal("a signature does not verify")
		}
	})
}

func main() {
	build, _ := debug.ReadBuildInfo()
	for _, module := range build.Deps {
		if filepath.Base(module.Path) == "go-xmssmt" {
			fmt.Println("go-xmssmt", module.Version[1:])
		}
	}
	folder, err := os.MkdirTemp("", "xmssmt")
	check(err)
	defer os.RemoveAll(folder)
	measureSet("XMSS-SHA2_10_256", folder)
	measureSet("XMSS-SHAKE256_10_256", folder)
}

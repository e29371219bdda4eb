// Command pkcs11check signs "hello\n" with an HSS key through miekg/pkcs11: 8 times at once, and 8
// more after its helper was killed. Go cannot fork without exec. Usage: pkcs11check MODULE KEY
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/miekg/pkcs11"
)

const ckmHSS = 0x4033

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func sign(module *pkcs11.Ctx, name string) {
	session := must(module.OpenSession(must(module.GetSlotList(true))[0], pkcs11.CKF_SERIAL_SESSION))
	check(module.FindObjectsInit(session, []*pkcs11.Attribute{
		pkcs11.NewAttribute(pkcs11.CKA_CLASS, pkcs11.CKO_PRIVATE_KEY),
		pkcs11.NewAttribute(pkcs11.CKA_LABEL, os.Args[2]),
	}))
	keys, _, err := module.FindObjects(session, 1)
	check(err)
	check(module.FindObjectsFinal(session))
	check(module.SignInit(session, []*pkcs11.Mechanism{pkcs11.NewMechanism(ckmHSS, nil)}, keys[0]))
	check(os.WriteFile(name+".sig", must(module.Sign(session, []byte("hello\n"))), 0o644))
}

func signTogether(module *pkcs11.Ctx, name string) {
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() { sign(module, fmt.Sprint(name, i)) })
	}
	group.Wait()
}

// The helper is this process's only child.
func killHelper() {
	for _, path := range must(filepath.Glob("/proc/[0-9]*/stat")) {
		line, _ := os.ReadFile(path) // The process may have ended.
		if words := strings.Fields(string(line)); len(words) > 3 && words[3] == strconv.Itoa(os.Getpid()) {
			check(syscall.Kill(must(strconv.Atoi(words[0])), syscall.SIGKILL))
			return
		}
	}
	log.Fatal("there is no helper")
}

func main() {
	module := pkcs11.New(os.Args[1])
	check(module.Initialize())
	signTogether(module, "thread")
	killHelper()
	signTogether(module, "revived")
	check(module.Finalize())
}

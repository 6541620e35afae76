package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io/fs"
	"path"
)

func packZip(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := cmp.Or(archive.AddFS(files), archive.Close())
	return out.Bytes(), err
}

// packTar sets owners and modes itself: the builder's mean nothing elsewhere, and Windows has none.
func packTar(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, infoErr := entry.Info()
		content, err := fs.ReadFile(files, name)
		if err = cmp.Or(infoErr, err); err != nil {
			return err
		}
		header := &tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644, ModTime: info.ModTime()}
		if path.Base(name) == "zavesa" {
			header.Mode = 0o755
		}
		if err = archive.WriteHeader(header); err == nil {
			_, err = archive.Write(content)
		}
		return err
	})
	err = cmp.Or(err, archive.Close(), compressed.Close())
	return out.Bytes(), err
}

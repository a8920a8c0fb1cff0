;;; Emacs 29 or later. Add to your init file, then run M-x eglot in a translation file.  -*- lexical-binding: t -*-

;; po-mode shows a read-only buffer, so PO files get a plain mode of their own.
(define-derived-mode mtqe-po-mode text-mode "PO")
(define-derived-mode mtqe-xml-mode nxml-mode "Translation XML")
(add-to-list 'auto-mode-alist '("\\.po\\'" . mtqe-po-mode))
(add-to-list 'auto-mode-alist '("\\.\\(xlf\\|xliff\\|sdlxliff\\|tmx\\)\\'" . mtqe-xml-mode))

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '((mtqe-po-mode mtqe-xml-mode) "mtqe" "lsp")))

(defun mtqe-next ()
  "Go to the next doubtful segment."
  (interactive)
  (jsonrpc-request (eglot-current-server) :workspace/executeCommand '(:command "mtqe.next")))

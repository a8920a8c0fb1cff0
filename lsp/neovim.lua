-- Neovim 0.11 or later. Put this in init.lua, or save it as plugin/mtqe.lua in your config folder.
vim.filetype.add({ extension = { sdlxliff = "xml", tmx = "xml", arb = "json" } })

-- With no `filetypes` the server sees every buffer, so that unsaved configs, glossaries and sources count.
vim.lsp.config("mtqe", {
  cmd = { "mtqe", "lsp" },
  on_attach = function(client, buffer)
    local function at_cursor(command)
      return function()
        local here = vim.lsp.util.make_position_params(0, client.offset_encoding)
        local place = { uri = here.textDocument.uri, position = here.position }
        client:exec_cmd({ title = command, command = command, arguments = { place } }, { bufnr = buffer })
      end
    end
    vim.api.nvim_buf_create_user_command(buffer, "MtqeNext", at_cursor("mtqe.next"), {})
    vim.api.nvim_buf_create_user_command(buffer, "MtqeAccept", at_cursor("mtqe.accept"), {})
    vim.api.nvim_buf_create_user_command(buffer, "MtqeProgress", at_cursor("mtqe.progress"), {})
    vim.api.nvim_buf_create_user_command(buffer, "MtqeDownload", at_cursor("mtqe.download"), {})
  end,
  handlers = {
    ["mtqe/status"] = function(_, status)
      local buffer = vim.uri_to_bufnr(status.uri)
      if not vim.b[buffer].mtqe_status then
        vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
      end
      vim.b[buffer].mtqe_status = status -- for a status line
    end,
  },
})
vim.lsp.enable("mtqe")

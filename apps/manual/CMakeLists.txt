add_executable(firn_manual main.c man_page.c completions.c)
target_link_libraries(firn_manual PRIVATE firn_commands)
set_target_properties(firn_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(OUTPUT firn.1 firn.bash _firn firn.fish COMMAND firn_manual DEPENDS firn_manual
                   COMMENT "Writing the man page and the completions")
add_custom_target(firn_manuals ALL DEPENDS firn.1)

set(here ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ${here}/firn.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/firn.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME firn)
install(FILES ${here}/_firn DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES ${here}/firn.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

/* Written by tools/order_functions.py. */
SECTIONS { .text.first : {
*(.text.XXH3_hashLong_128b_default.* .text.XXH3_hashLong_64b_default.*
.text.XXH3_len_129to240_128b.* .text.XXH3_len_129to240_64b.* .text.XXH3_mergeAccs
.text.XXH_INLINE_XXH3_128bits .text.XXH_INLINE_XXH3_64bits .text.add .text.add_answer .text.add_base
.text.add_bases_of .text.add_candidate.* .text.add_constraints .text.add_descriptor
.text.add_descriptors .text.add_entry_point .text.add_extensions .text.add_facet .text.add_globals
.text.add_loaded .text.add_macro .text.add_members .text.add_node .text.add_once .text.add_output
.text.add_target .text.answer_inputs .text.answer_of .text.append_any.* .text.apply_type_arguments
.text.are_in_use .text.arena_empty .text.arena_free .text.arena_grow_array .text.arena_shorten
.text.arena_size .text.arena_string .text.arena_take_from_new_block .text.arena_trim
.text.arena_try_take .text.autodiff_check_attributes .text.autodiff_check_module .text.begin_body
.text.bind .text.blocks_expect .text.blocks_give_back .text.blocks_take .text.blocks_use_large_pages
.text.bytes_copy .text.bytes_equal .text.call .text.calls_finish_instance .text.cannot_cross_call
.text.check_accessor .text.check_argument .text.check_arguments .text.check_assignment
.text.check_attributes .text.check_broken_constraint .text.check_complete_arguments
.text.check_compound .text.check_conformances .text.check_constant .text.check_constant_pack
.text.check_convert .text.check_decl .text.check_declarator .text.check_expr
.text.check_gather_generic_packs .text.check_gather_packs .text.check_generic_application
.text.check_generic_argument .text.check_generic_rules .text.check_has_this .text.check_index
.text.check_infix .text.check_is_bit_field .text.check_is_shader_parameter
.text.check_is_specialization_constant .text.check_is_visible .text.check_keep_visible
.text.check_name .text.check_open .text.check_open_arguments .text.check_order_of_argument
.text.check_outer_name .text.check_overloaded_call .text.check_part .text.check_receiver
.text.check_single_argument .text.check_spread_packs .text.check_static_use .text.check_this_type
.text.check_type .text.check_uniqueness .text.check_usings .text.check_value
.text.check_variable_type .text.check_variable_value .text.check_whole_decl
.text.checked_field_total .text.claim_key .text.classify .text.command_add_code
.text.command_add_output .text.command_add_reports .text.command_choose .text.command_compile
.text.command_dependencies .text.command_style_diagnostics .text.command_write .text.compile
.text.container_of .text.contents_of .text.conversion_cost .text.conversion_literal_bits
.text.convert_below .text.convert_below.* .text.database_close .text.database_get
.text.database_names_size .text.database_open .text.database_put .text.declare_constant
.text.declare_module_parameters .text.decode_body .text.decorate_member .text.define_built_in
.text.diagnostics_set_rules .text.driver_add_arguments .text.driver_add_tool
.text.driver_add_tool_to_key .text.driver_begin_module .text.driver_choose_program
.text.driver_compile .text.driver_diagnostics .text.driver_diagnostics_since .text.driver_end_module
.text.driver_enter .text.driver_explain .text.driver_file .text.driver_file_result
.text.driver_find_piece .text.driver_find_result .text.driver_find_retained .text.driver_forget_uses
.text.driver_frontend_job .text.driver_generate .text.driver_has_name .text.driver_hash_macros
.text.driver_host_language .text.driver_imports_of .text.driver_is_binary
.text.driver_join_embedded_code .text.driver_link .text.driver_load .text.driver_load_inputs
.text.driver_loaded .text.driver_macro_hash .text.driver_name_set .text.driver_obtain_image
.text.driver_offer_embedded_code .text.driver_perform .text.driver_prepare_target
.text.driver_put_piece .text.driver_read .text.driver_retain .text.driver_run_step
.text.driver_show_sources .text.driver_start .text.driver_text_language .text.driver_used_files
.text.drop_claims .text.dynamic_begin_attempt .text.dynamic_is_boxed
.text.dynamic_needs_another_attempt .text.dynamic_needs_another_pass .text.dynamic_take_instruction
.text.emit_call .text.emit_control.* .text.emit_entry_point .text.emit_op .text.emit_read
.text.emit_simplified .text.emit_spirv .text.end_if_signalled .text.end_of_quoted .text.end_record
.text.enqueue .text.entries_begin .text.entries_clock .text.entries_close .text.entries_commit
.text.entries_cost .text.entries_put .text.entries_read .text.entries_seal .text.exact_imports
.text.examine_object .text.expr_as_type .text.expr_as_value .text.expr_at .text.expr_call
.text.expr_constant .text.expr_new .text.expr_of_candidates .text.expr_of_reference .text.expr_op
.text.expr_overloads .text.expr_storage .text.expr_type .text.expr_with_id .text.exprs_have_error
.text.facets_next_extension .text.facets_walk_extensions .text.fetch .text.file_in_store
.text.finallink_run .text.find .text.find_answer .text.find_best .text.find_buffer_of_resources
.text.find_destination .text.find_facet .text.find_image .text.find_known .text.find_record
.text.fold_operands.* .text.follow_recipe .text.footprint_assume .text.footprint_find
.text.free_generation .text.frontend_compile .text.frontend_list_parameters
.text.frontend_source_language .text.generate .text.generate_or_replay .text.hash_add_hash
.text.hash_add_number .text.hash_add_string .text.hash_bytes .text.hash_bytes_128
.text.hash_bytes_seeded .text.hash_combine .text.hash_of_string .text.identity_reference
.text.ids_contain .text.image_find .text.image_get_bytes .text.image_get_hash
.text.image_get_long_number .text.image_get_string .text.image_inflater_free .text.image_open
.text.image_pack .text.image_put_bytes .text.image_put_hash .text.image_put_number
.text.image_put_string .text.image_read_chunks .text.index_of .text.instance_signature
.text.instantiate .text.intern_joined.* .text.intern_new.* .text.ir_add_usage .text.ir_allocate
.text.ir_allocate_unset .text.ir_array_type .text.ir_attribute_integer .text.ir_attribute_string
.text.ir_buffer_packing .text.ir_builder_start .text.ir_builtin_items .text.ir_c_string
.text.ir_collect_reached .text.ir_constant_bits .text.ir_copier_start .text.ir_descriptor_resource
.text.ir_element_type .text.ir_emit .text.ir_emit_load .text.ir_emit_store .text.ir_exceeds_limit
.text.ir_extent .text.ir_find_attribute .text.ir_float .text.ir_fold .text.ir_grow_numbering
.text.ir_has_data .text.ir_index_add .text.ir_index_items .text.ir_integer .text.ir_intern
.text.ir_intern_after .text.ir_is_immutable .text.ir_is_ordered_resource .text.ir_list
.text.ir_list_append .text.ir_make_address_type .text.ir_make_int .text.ir_named_globals
.text.ir_new_body .text.ir_new_function .text.ir_new_variable .text.ir_pool_close .text.ir_pool_open
.text.ir_pool_recycle .text.ir_reference .text.ir_register_class .text.ir_replace_body
.text.ir_require_fit .text.ir_scalar_bits .text.ir_simplify .text.ir_stage_name .text.ir_stage_named
.text.ir_stage_of_path .text.ir_store_body .text.ir_stride .text.ir_string .text.ir_text
.text.ir_usage .text.ir_with_scalar .text.is_always_row_major .text.is_dynamic .text.is_long
.text.is_one_descriptor .text.is_tiled .text.keep_record .text.key_of_decl .text.keys_assign
.text.keys_of .text.keys_of_index_entry .text.lex_after_comments .text.lex_any .text.lex_new
.text.lex_spelled .text.lexer_scan .text.lexer_scan_plain .text.lexer_start
.text.link_add_default_modes .text.link_add_descriptors .text.link_add_entry_points
.text.link_add_stage_modes .text.link_and_emit .text.link_apply_choices .text.link_attributes
.text.link_bind_parameters .text.link_call_entry_point .text.link_check_buffer_elements
.text.link_check_capabilities .text.link_concrete_detail .text.link_declare_parameters
.text.link_declare_uniform .text.link_emit_call .text.link_entry_point_reference .text.link_field_of
.text.link_finish_function .text.link_finish_library_ops .text.link_fix_operands .text.link_function
.text.link_give_atomic_formats .text.link_global .text.link_initialize_statics
.text.link_keep_instruction .text.link_loop_over_copies .text.link_materialize
.text.link_optimize_program .text.link_place_varyings .text.link_reach_global
.text.link_read_constant .text.link_replace_layout_type .text.link_resolve_parameters
.text.link_share_task_payload .text.link_specialize .text.link_specialize_instruction
.text.link_storage_of .text.link_substitute .text.link_target .text.link_value_type
.text.literal_add_characters .text.literal_number .text.literal_value .text.lives_in_variable
.text.load_file .text.loader_add .text.loader_close .text.loader_decode_new .text.loader_decode_part
.text.loader_find .text.lock .text.lookup_has_usings .text.lookup_is_imported .text.lookup_member
.text.lookup_name .text.lower_add_debug_values .text.lower_assignment .text.lower_begin_function
.text.lower_children .text.lower_compound .text.lower_deferred .text.lower_discarded
.text.lower_effects .text.lower_end_function .text.lower_function .text.lower_leave_block
.text.lower_operands .text.lower_place .text.lower_return .text.lower_statement .text.lower_value
.text.main .text.make_variant .text.map_place .text.map_reserve .text.mark_needs .text.materialize
.text.may_match .text.may_share .text.mdb_cmp_memn .text.mdb_cursor_init .text.mdb_cursor_put
.text.mdb_cursor_set .text.mdb_cursor_touch .text.mdb_cursors_close.* .text.mdb_dbi_open
.text.mdb_default_cmp.* .text.mdb_env_close .text.mdb_env_close1 .text.mdb_env_create
.text.mdb_env_get_fd .text.mdb_env_init_meta .text.mdb_env_map .text.mdb_env_open
.text.mdb_env_open2 .text.mdb_env_set_mapsize .text.mdb_env_sync .text.mdb_fname_init
.text.mdb_fopen .text.mdb_mid2l_insert .text.mdb_mid2l_search .text.mdb_midl_alloc
.text.mdb_midl_free .text.mdb_midl_shrink .text.mdb_node_add .text.mdb_node_search
.text.mdb_page_alloc.* .text.mdb_page_dirty .text.mdb_page_flush .text.mdb_page_get.*
.text.mdb_page_malloc.* .text.mdb_page_new .text.mdb_page_search .text.mdb_page_search_root
.text.mdb_page_spill.* .text.mdb_page_touch .text.mdb_put .text.mdb_txn_begin .text.mdb_txn_commit
.text.mdb_txn_end .text.mdb_txn_renew0 .text.memoize .text.names_read .text.narrow_containers
.text.narrow_overloads .text.needs_instance .text.needs_of_type .text.needs_wrapper
.text.new_statement .text.note_macros_read .text.note_use .text.number_after_growth .text.number_of
.text.number_record .text.number_short .text.numbers_of .text.obey .text.open_file
.text.open_session .text.opt_branch_on_resources .text.opt_end_stage .text.opt_find_slots
.text.opt_forward_stores .text.opt_gives_resources .text.opt_has_forced_loop .text.opt_inline_call
.text.opt_inline_calls .text.opt_is_pure .text.opt_is_pure_call .text.opt_legalize_exits
.text.opt_localize_statics .text.opt_narrow_loads .text.opt_promote_variables
.text.opt_remove_dead_code .text.opt_run_passes .text.opt_simplify .text.opt_specialize_calls
.text.opt_unroll_loops .text.options_add .text.options_settle .text.options_start
.text.os_close_on_exec .text.os_commit_file .text.os_decode_text .text.os_discard_file
.text.os_environment .text.os_file_size_limit .text.os_file_status .text.os_guard_outputs
.text.os_make_directory .text.os_nanoseconds .text.os_page_size .text.os_read_sized_file
.text.os_rename_file .text.os_reserve_extensible .text.os_reserve_for_growth .text.os_stage_file
.text.os_unreserve .text.overloads_compare .text.overloads_try .text.pages_find .text.pages_free
.text.pages_read_free_list .text.pages_read_value .text.pages_start .text.parse_annotations
.text.parse_any_unary .text.parse_argument .text.parse_array_dimensions .text.parse_attribute
.text.parse_attributes .text.parse_block .text.parse_body .text.parse_declarations
.text.parse_declarator .text.parse_declared_name .text.parse_expression .text.parse_file
.text.parse_function .text.parse_generic_argument .text.parse_generic_arguments
.text.parse_generic_parameters .text.parse_infixes .text.parse_items .text.parse_modifiers
.text.parse_module_declaration .text.parse_parameters .text.parse_part .text.parse_parts
.text.parse_postfix .text.parse_signature .text.parse_simple_statement .text.parse_simple_type
.text.parse_statement .text.parse_type .text.parse_unary .text.parse_variables
.text.parse_where_clauses .text.parser_bind_intrinsic .text.parser_declare .text.parser_expect_name
.text.parser_is_at_keyword_function .text.parser_is_at_modifier .text.parser_is_at_type_declaration
.text.parser_node_syntax .text.parser_recover .text.parser_skip_brackets .text.parser_skip_type
.text.parser_treat_constexpr_as_const .text.passing_to .text.path_directory .text.path_file_name
.text.path_join .text.path_normalize .text.path_relative .text.perform_call .text.place_descriptor
.text.plain_interface .text.preference .text.prelink_check .text.prelink_check_initialization
.text.prelink_module .text.prelink_remove_locals .text.preprocess .text.preprocessor_find_new
.text.preprocessor_is_expanding .text.preprocessor_mark_warnings .text.preprocessor_predefine
.text.preprocessor_read .text.preprocessor_read_file .text.process_build_id .text.promoted
.text.put_record .text.ranges_are_free .text.ranges_reserve .text.ranges_take .text.read_place
.text.recall .text.recipes_file .text.recipes_read .text.recipes_read_name_lists
.text.recipes_swap_last_base .text.record_of_file .text.remember .text.remember.* .text.remote_close
.text.remote_open .text.remote_report .text.requirement_both .text.requirement_is_nothing
.text.requirement_of_nothing .text.reserve .text.reshape .text.resolutions_add
.text.resolutions_find .text.resolutions_key .text.rule_of .text.rules_check_attributes
.text.rules_check_capabilities .text.rules_check_constants .text.rules_check_decl
.text.rules_check_discarded .text.rules_check_host_decl .text.rules_check_modifiers
.text.rules_check_storage .text.rules_check_visibility .text.rules_convert
.text.rules_ignores_attribute .text.rules_is_noncopyable .text.rules_stage_of .text.run_passes
.text.scalar_type .text.scope_close .text.scope_open .text.serialize_module
.text.serialize_open_builtins .text.session_claim .text.session_close .text.session_enter
.text.session_free_workspaces .text.session_image .text.session_leave .text.session_lock
.text.session_open .text.session_open_image .text.session_release .text.session_release_all
.text.session_return_pool .text.session_take_pool .text.session_unlock .text.session_withdraw_offers
.text.set_piece .text.settle_variable .text.shape_cost .text.shared_file_close
.text.shared_file_is_at .text.shared_file_lock .text.shared_file_open .text.shared_file_read
.text.shared_file_unlock .text.shared_file_write .text.shc_result_diagnostics .text.shc_result_free
.text.shc_result_output .text.shc_result_succeeded .text.shc_run .text.shift_of.* .text.skip_blanks
.text.skip_body .text.source_of .text.specialize .text.spirv_assemble .text.spirv_block_type
.text.spirv_constant .text.spirv_debug_function .text.spirv_debug_program .text.spirv_declare
.text.spirv_declare_new .text.spirv_emit_flow .text.spirv_emit_function .text.spirv_emit_memory
.text.spirv_emitted .text.spirv_extension_of .text.spirv_find_elisions .text.spirv_function_id
.text.spirv_global .text.spirv_is_native_matrix .text.spirv_literal .text.spirv_mark_non_uniform
.text.spirv_name .text.spirv_op .text.spirv_order_fragments .text.spirv_other_value
.text.spirv_packed_type .text.spirv_pointer_type .text.spirv_put .text.spirv_put_string
.text.spirv_repack .text.spirv_require .text.spirv_reserve_code .text.spirv_result_wrapper
.text.spirv_settle_requirements .text.spirv_stored_type .text.spirv_type .text.spirv_uint
.text.stacks_call .text.stacks_free .text.store .text.store_close .text.store_get .text.store_open
.text.store_put .text.stored_variable .text.string_copy .text.string_ends_with .text.string_format
.text.string_starts_with .text.survey_declared .text.survey_needs .text.sweep .text.symbols_add
.text.symbols_added_members .text.symbols_attribute .text.symbols_broken_constraint
.text.symbols_choose .text.symbols_close .text.symbols_complete .text.symbols_environment
.text.symbols_extensions_key .text.symbols_facets .text.symbols_find .text.symbols_find_in
.text.symbols_function_is .text.symbols_interface_of .text.symbols_is_marked_differentiable
.text.symbols_is_pack .text.symbols_is_subtype .text.symbols_member_reference .text.symbols_members
.text.symbols_open .text.symbols_own_reference .text.symbols_parameter .text.symbols_rebuild
.text.symbols_resolve .text.symbols_stored_facets .text.symbols_substitute_inside .text.symbols_type
.text.symbols_unify .text.syntax_attribute .text.take_option .text.take_places
.text.target_extension .text.target_of_output .text.target_of_path .text.text_add
.text.text_add_char .text.text_append .text.text_bytes .text.text_format_list .text.text_string
.text.trace_write .text.unit_new_decl .text.use.* .text.use_code .text.validated .text.value_place
.text.variant_for .text.vector_extent .text.walk_page .text.write .text.write_body .text.write_place
.text.write_text .text.write_whole .text.written_in)
*(.text.add_at .text.add_edge.* .text.add_parts .text.add_private_pair .text.adjoint_place
.text.append_long.* .text.apply_binary_rule .text.apply_unary_rule .text.arena_release_blocks
.text.arrive .text.as_number .text.autodiff_add .text.autodiff_apply_rule .text.autodiff_backward
.text.autodiff_boxed_primal .text.autodiff_call_replaced .text.autodiff_callee
.text.autodiff_check_loops .text.autodiff_check_losses .text.autodiff_check_member
.text.autodiff_check_operator .text.autodiff_close .text.autodiff_construct_end
.text.autodiff_count_loop .text.autodiff_declare_derivative .text.autodiff_demote
.text.autodiff_derivative .text.autodiff_derivative_overloads .text.autodiff_detach_fields
.text.autodiff_emit_call .text.autodiff_emit_parameters .text.autodiff_find_activity
.text.autodiff_flatten .text.autodiff_has_effects .text.autodiff_has_given_derivative
.text.autodiff_is_cheap .text.autodiff_is_differentiable .text.autodiff_is_paired_box
.text.autodiff_leading_test .text.autodiff_linked .text.autodiff_lower_loop_bound
.text.autodiff_make_pair .text.autodiff_new_routine .text.autodiff_number_resources
.text.autodiff_open .text.autodiff_pair_part .text.autodiff_prepare
.text.autodiff_refuse_stored_pairs .text.autodiff_region_ends .text.autodiff_require_sound_routine
.text.autodiff_require_sound_source .text.autodiff_satisfy .text.autodiff_source
.text.autodiff_store_differential .text.autodiff_tangent .text.autodiff_tangent_index
.text.autodiff_trace_resources .text.autodiff_uses_body .text.autodiff_with_presence
.text.autodiff_zero .text.backward_add_adjoint .text.backward_open .text.backward_open_region
.text.backward_reverse_steps .text.backward_total_adjoint .text.begin_loop .text.begin_pass
.text.binary .text.call_offer .text.call_with_derivative.* .text.can_cross_call .text.can_split
.text.check_as .text.check_assignable .text.check_base_struct .text.check_binary
.text.check_block_binding .text.check_call .text.check_cast .text.check_common_type
.text.check_compound_assignment .text.check_declare_local .text.check_dereference
.text.check_derivative .text.check_fields_of .text.check_header_type .text.check_increment
.text.check_join_types .text.check_list .text.check_member .text.check_new_function
.text.check_number_class .text.check_order_of_bytes .text.check_order_of_value .text.check_parameter
.text.check_parameter_type .text.check_requirement .text.check_shortcut .text.check_unary
.text.check_witness .text.components_with_lists_sized .text.compute .text.computed .text.connect.*
.text.consider .text.construct_from_fields.* .text.contents_follow .text.contents_set .text.convert
.text.copied_operand .text.copy_source.* .text.declare_slot .text.derivative_constraints.*
.text.derivative_field .text.derived_type .text.detached .text.direct_target
.text.divide_construct.* .text.drop_dead_carried .text.dynamic_has_private_tangent
.text.dynamic_optional_pointer .text.emit_any_arithmetic .text.emit_parameter .text.emit_repeat.*
.text.end_of_punctuation .text.evaluate .text.exactly .text.exit_code .text.expr_element
.text.expr_error .text.expr_member .text.expr_once .text.extract_from_parts .text.field_differential
.text.find_entry .text.find_offers .text.find_routine .text.find_variable_read .text.first_obstacle
.text.flatten_instruction .text.flatten_region .text.flow .text.follows_counter .text.giver_at
.text.graph_reach .text.grow_interned .text.has_derivative .text.has_other_extensions
.text.has_role.* .text.has_visible_entry .text.hidden_field .text.holder_of.*
.text.image_long_record_at .text.ir_bool .text.ir_check_field_total .text.ir_copier_keep_concrete
.text.ir_copier_keep_live .text.ir_copier_next .text.ir_copier_next_unsettled .text.ir_emit_element
.text.ir_emit_extract .text.ir_emit_member .text.ir_emit_temporary .text.ir_emit_variable
.text.ir_float_value .text.ir_fold_or_defer .text.ir_forget_numbered .text.ir_make_field
.text.ir_new_record .text.ir_number_long .text.ir_require_sound .text.ir_set_record_fields
.text.ir_simplify_arithmetic .text.ir_simplify_extract .text.ir_undefined .text.ir_zero
.text.is_aggregate .text.is_jump .text.is_none .text.is_opaque_builtin .text.is_overridden.*
.text.jump.* .text.keep_carrying .text.last_stored .text.leave_unless .text.link_derivative_function
.text.link_emit_reference_call .text.link_instruction_function .text.link_integer
.text.link_intrinsic_text .text.link_is_optional .text.link_keep_call
.text.link_specialize_for_autodiff .text.link_target_type .text.literal_lowest .text.load
.text.load_member .text.loader_next_module .text.lookup_constructors .text.lower_forget_locals
.text.lower_local_variable .text.lower_name_variable .text.lower_plain_address
.text.lower_push_target .text.lower_variable_expr .text.make_method .text.make_slot
.text.member_place .text.merge .text.merge.* .text.new_stub.* .text.next_after_settled .text.node_of
.text.note_loss .text.note_write .text.number_long .text.only_fills.* .text.only_leaves
.text.open_construct.* .text.open_region .text.operand_of .text.operand_type.* .text.operation_type
.text.opt_find_trivial_results .text.opt_is_forced_loop .text.opt_shape_of .text.overloads_infer
.text.own_conformances .text.parse_aggregate .text.parse_bases .text.parse_keyword_function
.text.parse_modern_declarator .text.parse_parameter .text.parse_prefixed_type_declaration
.text.parser_declare_local .text.parser_is_at_trailing_variable .text.parser_skip_generic_arguments
.text.passes_derivatives .text.picks_from_list.* .text.place_of .text.position_at.* .text.primal_of
.text.put_in_use .text.read_address .text.read_shape .text.read_slot .text.read_tables
.text.reads_shared_memory.* .text.record_type .text.regroup .text.renumber_carried .text.restore
.text.routine_of .text.rules_check_bases .text.rules_check_fields .text.rules_check_local
.text.scope_open_header .text.scope_self_as .text.set_position .text.signature_of.*
.text.spirv_bounded_index .text.spirv_chain .text.spirv_componentwise .text.spirv_constituents
.text.spirv_construct .text.spirv_emit_aggregate .text.spirv_emit_arithmetic .text.spirv_emit_result
.text.spirv_extract_path .text.spirv_import .text.spirv_is_fixed_extract .text.spirv_is_scaling
.text.spirv_is_single_vector .text.spirv_local_variable .text.spirv_start_region .text.split_around
.text.step_counter.* .text.still_holds .text.store_carried .text.symbols_awaits_choice
.text.symbols_builtin .text.symbols_canonical .text.symbols_constant
.text.symbols_derivative_attribute .text.symbols_derivative_member .text.symbols_derivative_of
.text.symbols_derivative_signature .text.symbols_derivatives .text.symbols_differential
.text.symbols_facet_interface .text.symbols_field_role .text.symbols_find_derivative
.text.symbols_has_zero_derivative .text.symbols_infer_from_constraints
.text.symbols_known_differential .text.symbols_later_definition .text.symbols_pair_type
.text.symbols_role .text.symbols_role_requirement .text.symbols_signature
.text.symbols_unify_with_supertype .text.take_adjoint .text.take_results .text.takes_argument
.text.tape_forget .text.tape_open .text.tape_open_reverse_loop .text.tape_read_kept
.text.tape_record .text.tape_restore .text.tape_settle .text.tape_start .text.unary.* .text.use_decl
.text.write_slot .text.written_witness)
} } INSERT BEFORE .text;
